#include "analysis/metrics/metrics.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <ranges>

#include "analysis/metrics/essential_complexity.hpp"
#include "analysis/metrics/ngrams.hpp"
#include "source/syntax/fragment.hpp"
#include "source/syntax/parse.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using ::testing::IsSupersetOf;
using Values = std::map<std::string, double>;

Values measure_fragment(std::string_view language, std::string_view text) {
  const auto source = syntax::parse_fragment(text, *syntax::find_language_by_id(language)).value();
  const auto metrics = metrics::compute_metrics(source, source.functions.front());
  Values values;
  for (std::size_t i = 0; i < metrics.values.size(); ++i) {
    values[std::string(metrics::metric_names[i])] = metrics.values[i];
  }
  return values;
}

Values count_fragment_ngrams(std::string_view language, std::string_view text) {
  const auto source = syntax::parse_fragment(text, *syntax::find_language_by_id(language)).value();
  Values counts;
  for (const auto& [ngram, count] : metrics::count_ngrams(source, source.functions.front())) {
    EXPECT_EQ(metrics::parse_ngram(metrics::format_ngram(ngram)), ngram);
    counts[metrics::format_ngram(ngram)] = count;
  }
  return counts;
}

// Statement indices: entry 0, total 1, for 2, i 3, if 4, break 5, += 6, log 7, return 8, exit 9.
// Of the edges 2-7, 4-6, 5-7 and 6-2, the pairs (4-6, 5-7) and (5-7, 6-2) cross. The reduced graph
// has 2-4, 4-2, 2-9 and 4-9: no pair crosses, and 2-9 shares an endpoint with each of the other
// three.
TEST(MetricsTest, ComputesAllMetricsForJava) {
  const Values expected = {{"CountLine", 12},
                           {"CountLineBlank", 1},
                           {"CountLineCode", 10},
                           {"CountLineComment", 2},
                           {"CountLineCodeDecl", 3},
                           {"CountLineCodeExe", 6},
                           {"CountStmt", 9},
                           {"CountStmtDecl", 3},
                           {"CountStmtExe", 6},
                           {"CountSemicolon", 7},
                           {"RatioCommentToCode", 0.2},
                           {"Cyclomatic", 3},
                           {"CyclomaticModified", 3},
                           {"CyclomaticStrict", 4},
                           {"Essential", 3},
                           {"SumCyclomatic", 3},
                           {"SumCyclomaticModified", 3},
                           {"SumCyclomaticStrict", 4},
                           {"SumEssential", 3},
                           {"MaxNesting", 2},
                           {"CountPath", 3},
                           {"CountPathLog", 0},
                           {"Knots", 2},
                           {"MinEssentialKnots", 0},
                           {"MaxEssentialKnots", 3},
                           {"CountInput", 4},
                           {"CountOutput", 2}};
  EXPECT_EQ(measure_fragment("java", R"(int sum(int[] items, int limit) {
  // Stops early.
  int total = 0;

  for (int i = 0; i < items.length; i++) {
    if (total > limit || closed)
      break;  // enough
    total += items[i];
  }
  log(total);
  return total;
})"),
            expected);
}

TEST(MetricsTest, CountsSwitchPerCaseOrOnce) {
  const Values expected = {{"Cyclomatic", 4},
                           {"CyclomaticModified", 2},
                           {"Essential", 1},
                           {"CountPath", 4},
                           {"MaxNesting", 1}};
  for (const auto* language : {"c", "cpp", "java"}) {
    EXPECT_THAT(measure_fragment(language,
                                 "void f(int a) { switch (a) { case 1: case 2: g(); break; "
                                 "case 3: h(); default: i(); } }"),
                IsSupersetOf(expected));
  }
  EXPECT_THAT(measure_fragment("java",
                               "void f(int a) { switch (a) { case 1 -> g(); case 2 -> h(); "
                               "case 3 -> { i(); } } }"),
              IsSupersetOf(expected));
  EXPECT_THAT(measure_fragment("python",
                               "def f(a):\n match a:\n  case 1: g()\n  case 2: h()\n"
                               "  case 3: i()\n  case _: j()"),
              IsSupersetOf(expected));
}

TEST(MetricsTest, MeasuresElseIfChainEquallyAcrossLanguages) {
  const Values expected = {{"Cyclomatic", 3},   {"CyclomaticStrict", 4}, {"Essential", 1},
                           {"MaxNesting", 1},   {"CountPath", 3},        {"Knots", 2},
                           {"CountStmtExe", 5}, {"CountInput", 2},       {"CountOutput", 3}};
  for (const auto* language : {"c", "cpp", "java"}) {
    EXPECT_THAT(
        measure_fragment(language,
                         "void f(int a, int b) { if (a && b) g(); else if (b) h(); else i(); }"),
        IsSupersetOf(expected));
  }
  EXPECT_THAT(measure_fragment(
                  "python", "  def f(a, b):\n    if a and b: g()\n    elif b: h()\n    else: i()"),
              IsSupersetOf(expected));
}

TEST(MetricsTest, MeasuresLoopWithBreakEquallyAcrossLanguages) {
  const std::map<std::string, std::string> texts = {
      {"javascript", "f(a) { while (a) { if (b) break; else if (c) g(); else h(); } }"},
      {"typescript", "function f(a: T) { while (a) { if (b) break; else if (c) g(); else h(); } }"},
      {"csharp", "void F(int a) { while (a) { if (b) break; else if (c) G(); else H(); } }"},
      {"php", "public function f($a) { while ($a) { if ($b) break; elseif ($c) g(); else h(); } }"},
      {"go", "func f(a bool) { for a { if b { break } else if c { g() } else { h() } } }"},
      {"rust", "fn f(a: bool) { while a { if b { break; } else if c { g(); } else { h(); } } }"},
      {"ruby", "def f(a)\n while a\n if b\n break\n elsif c\n g()\n else\n h()\n end\n end\nend"}};
  for (const auto& [language, text] : texts) {
    EXPECT_THAT(measure_fragment(language, text), IsSupersetOf(Values{{"Cyclomatic", 4},
                                                                      {"Essential", 3},
                                                                      {"CountPath", 4},
                                                                      {"MaxNesting", 2},
                                                                      {"CountStmtExe", 6}}))
        << language;
  }
}

TEST(MetricsTest, CountsJumpsButNotEarlyReturnsAsUnstructured) {
  EXPECT_THAT(measure_fragment("c", "int f(int a) { if (a) return 1; if (b) return 2; return 3; }"),
              IsSupersetOf(Values{{"Essential", 1}, {"CountPath", 3}, {"MaxEssentialKnots", 0}}));
  EXPECT_THAT(
      measure_fragment("c", "void f() { if (a) goto in; while (b) { in: if (c) break; } }"),
      IsSupersetOf(
          Values{{"Cyclomatic", 4}, {"Essential", 4}, {"CountPath", 5}, {"MinEssentialKnots", 1}}));
  EXPECT_THAT(measure_fragment(
                  "java", "void f() { out: while (a) { do { if (b) continue out; } while (c); } }"),
              IsSupersetOf(Values{{"Essential", 4}, {"CountPath", 3}, {"MaxNesting", 3}}));
}

TEST(MetricsTest, CountsPythonClausesAndDocstrings) {
  EXPECT_THAT(measure_fragment("python", R"(def f(self, rows):
    """Two
    lines."""
    import json
    try:
        self.count = len([r for r in rows if r])
    except ValueError:
        pass
    finally:
        close(now=True)
)"),
              IsSupersetOf(Values{{"CountLineComment", 2},
                                  {"CountLineCode", 8},
                                  {"CountStmtDecl", 2},
                                  {"CountStmtExe", 4},
                                  {"Cyclomatic", 4},
                                  {"CountPath", 2},
                                  {"MaxNesting", 1},
                                  {"CountOutput", 3}}));
}

TEST(MetricsTest, IncludesNestedFunctionsInSums) {
  EXPECT_THAT(
      measure_fragment("java", "Outer() { if (a) new R() { void run() { while (b) c(); } }; }"),
      IsSupersetOf(Values{{"Cyclomatic", 2},
                          {"SumCyclomatic", 4},
                          {"SumEssential", 2},
                          {"MaxNesting", 1},
                          {"CountStmtDecl", 2}}));
}

TEST(MetricsTest, MeasuresTopLevelCodeWithoutHeader) {
  const auto source =
      syntax::parse_source("setup()\nif debug:\n  trace()\n",
                           *syntax::find_language_by_id("python"), syntax::Units::all);
  auto values = metrics::compute_metrics(source, source.functions.at(0));
  EXPECT_EQ(values[metrics::Metric::declarations], 0);
  EXPECT_EQ(values[metrics::Metric::executable_statements], 3);
  EXPECT_EQ(values[metrics::Metric::cyclomatic], 2);
}

RC_GTEST_PROP(MetricsTest, MeasuresEveryUnitOfAnyText, ()) {
  const std::vector<std::string> pieces = {"{",
                                           "}",
                                           "(",
                                           ")",
                                           ";",
                                           "\n",
                                           " ",
                                           "a",
                                           ":",
                                           "if ",
                                           "else ",
                                           "for ",
                                           "try ",
                                           "case ",
                                           "break ",
                                           "goto ",
                                           "end ",
                                           "<?php ",
                                           "function f(){}",
                                           "void f(){}",
                                           "{{",
                                           "}}"};
  const auto text = *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)) |
                    std::views::join | std::ranges::to<std::string>();
  const auto id = *rc::gen::element<std::string>("c", "java", "python", "javascript", "go", "php",
                                                 "ruby", "jinja");
  const auto source =
      syntax::parse_source(text, *syntax::find_language_by_id(id), syntax::Units::all);
  for (const auto& unit : source.functions) {
    auto values = metrics::compute_metrics(source, unit);
    RC_ASSERT(values[metrics::Metric::lines] == unit.end_line - unit.start_line + 1);
    RC_ASSERT(values[metrics::Metric::cyclomatic] >= 1);
  }
}

TEST(MetricsTest, CapsPathCountButNotItsLogarithm) {
  std::string body;
  for (int i = 0; i < 40; ++i) body += "if (a) g();\n";
  EXPECT_THAT(measure_fragment("c", "void f() {" + body + "}"),
              IsSupersetOf(Values{{"CountPath", 999'999'999}, {"CountPathLog", 12}}));
}

TEST(NgramsTest, CountsNamedNodesWithoutComments) {
  const Values expected = {{"compound_statement", 1},
                           {"return_statement", 1},
                           {"binary_expression", 1},
                           {"identifier", 2},
                           {"compound_statement return_statement", 1},
                           {"return_statement binary_expression", 1},
                           {"binary_expression identifier", 1},
                           {"identifier identifier", 1},
                           {"compound_statement return_statement binary_expression", 1},
                           {"return_statement binary_expression identifier", 1},
                           {"binary_expression identifier identifier", 1}};
  EXPECT_EQ(count_fragment_ngrams("c", "int f(int a) { return a /* twice */ + a; }"), expected);
  EXPECT_EQ(count_fragment_ngrams("cpp", "int g(int b) { return b * c; }"), expected);
  EXPECT_EQ(
      count_fragment_ngrams("java", "void f() {}").at("method_declaration void_type identifier"),
      1);
}

RC_GTEST_PROP(KnotsTest, MatchesBruteForceCrossingCount, ()) {
  const auto endpoint = rc::gen::inRange<std::uint32_t>(0, 12);
  const auto edges = *rc::gen::container<std::vector<cfg::Edge>>(rc::gen::pair(endpoint, endpoint));
  std::size_t crossing_count = 0;
  for (const auto& edge : edges) {
    for (const auto& other : edges) {
      const auto [a, b] = std::minmax(edge.first, edge.second);
      const auto [c, d] = std::minmax(other.first, other.second);
      if (a < c && c < b && b < d) ++crossing_count;
    }
  }
  RC_ASSERT(metrics::count_crossings(edges) == crossing_count);
}

RC_GTEST_PROP(MetricsTest, GivesStructuredCodeEssentialComplexityOne, ()) {
  const std::vector<std::string> patterns = {"@ @",
                                             "if (a) { @ }",
                                             "if (a) { @ } else { @ }",
                                             "while (a) { @ }",
                                             "do { @ } while (a);",
                                             "switch (a) { case 1: @ break; default: @ }"};
  std::string body = "@";
  for (const auto choice : *rc::gen::resize(25, rc::gen::arbitrary<std::vector<std::uint8_t>>())) {
    const auto offset = body.find('@', choice * body.size() / 256);
    body.replace(offset == std::string::npos ? body.find('@') : offset, 1,
                 patterns[choice % patterns.size()]);
  }
  std::ranges::replace(body, '@', ';');
  const auto values = measure_fragment("c", "void f() {" + body + "}");
  RC_ASSERT(values.at("Essential") == 1);
  RC_ASSERT(values.at("MaxEssentialKnots") == 0);
}

TEST(MetricsTest, CountsBranchesInBodyWithSyntaxErrors) {
  const std::string text = R"(function a($x) {
  if ($x) { return 1; }
  while ($x) { if ($y) { f($y); } }
  $z = match ($x) { 1 => { 2 ; @@ ( };
  }
  return 2;
})";
  EXPECT_EQ(measure_fragment("javascript", text).at("Cyclomatic"), 4);
  EXPECT_EQ(measure_fragment("php", text).at("Cyclomatic"), 4);
}

}  // namespace
}  // namespace vulnlore::testing
