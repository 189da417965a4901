#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "source/syntax/fingerprint.hpp"
#include "source/syntax/pieces.hpp"
#include "source/syntax/spans.hpp"

namespace vulnlore::syntax {
namespace {

Spans list_units(std::string_view path, const std::string& text) {
  return format_spans(parse_file(path, text, Units::all));
}

/// The output expressions of a template, each with "raw" or "escaped".
std::vector<std::string> list_outputs(std::string_view path, const std::string& text) {
  const auto source = parse_file(path, text, Units::all);
  std::vector<std::string> outputs;
  for (const auto& node : source.nodes) {
    const auto expression = source.get_text(node.bytes);
    if (node.category == NodeCategory::raw_output)
      outputs.push_back(fmt::format("raw {}", expression));
    if (node.category == NodeCategory::escaped_output)
      outputs.push_back(fmt::format("escaped {}", expression));
  }
  return outputs;
}

std::string make_statements(int first, int count) {
  std::string text;
  for (int i = first; i < first + count; ++i)
    text += fmt::format("if ($a == {}) {{\n  run({});\n}}\n", i, i);
  return text;
}

TEST(TopLevelTest, ListsCodeAroundFunctionsAndInClassBodies) {
  EXPECT_EQ(list_units("a.py", R"(
import os
DEBUG = True

class Shop(Base):
    fields = "__all__"
    def price(self): return 1
    # A comment.
    limit = 5

run())"),
            (Spans{"(top level) 2-5", "Shop.price 6-6", "Shop.(top level) 8-10"}));
}

TEST(TopLevelTest, MakesNoUnitOfImportsAndComments) {
  for (const auto& [path, text] :
       {std::pair{"a.py", "\"\"\"Doc.\"\"\"\nimport os\nfrom a import b  # why\n"},
        {"a.js",
         "#!/usr/bin/env node\n'use strict';\nimport a from 'a';\nconst {b} = "
         "require('b');\nexport * from 'c';"},
        {"a.php",
         "<?php\ndeclare(strict_types=1);\nnamespace A;\nuse B\\C;\nrequire_once __DIR__ . "
         "'/d.php';\n?>\n"},
        {"a.java", "package a;\nimport b.C;\n"},
        {"a.go", "package a\n\nimport (\n\t\"fmt\"\n)\n"},
        {"a.rb", "require 'a'\nrequire_relative 'b'\n"},
        {"a.cs", "using A;\nnamespace B {\n}\n"},
        {"a.rs", "use a::b;\nmod c;\n#[cfg(test)]\nmod tests {\n}\n"},
        {"a.hpp", "#ifndef A\n#define A\n#include <b>\nnamespace c {\n}\n#endif\n"}}) {
    EXPECT_EQ(list_units(path, text), Spans{}) << path;
  }
}

TEST(TopLevelTest, ListsIncludeOfVariablePath) {
  EXPECT_EQ(list_units("a.php", "\n<?php include $_GET['page'];"), Spans{"(top level) 1-1"});
}

TEST(TopLevelTest, ListsMacrosAndTablesInC) {
  EXPECT_EQ(
      list_units(
          "a.c",
          "\n#include <a.h>\n#define LIMIT 8\nchar buffer[LIMIT];\nint f() {}\nint n; int g() {}"),
      (Spans{"(top level) 2-3", "f 4-4", "(top level) 5-5", "g 5-5"}));
}

TEST(TopLevelTest, ListsLineSharedWithFunctionOnlyForItsOwnEffect) {
  EXPECT_EQ(list_units("a.js", R"(
export const a = () => 1;
app.get('/open', () => {
});
app.get('/closed', requireLogin, () => {
});
exec(command); function b() {})"),
            (Spans{"a 1-1", "GET /open 2-3", "(top level) 4-4", "GET /closed 4-5",
                   "(top level) 6-6", "b 6-6"}));
}

TEST(TopLevelTest, CutsLongCodeBetweenStatements) {
  const auto source = parse_file("a.php", "<?php\n" + make_statements(0, 100), Units::all);
  std::uint32_t next_line = 2;
  for (const auto& unit : source.functions) {
    EXPECT_EQ(unit.start_line, next_line);
    EXPECT_LT(unit.end_line - unit.start_line, max_piece_lines);
    EXPECT_TRUE(source.get_text(unit.bytes).starts_with("if"));
    next_line = unit.end_line + 1;
  }
  EXPECT_EQ(next_line, 302);
}

TEST(TopLevelTest, KeepsLaterPiecesAfterInsertion) {
  const auto hash_pieces = [](const std::string& text) {
    const auto source = parse_file("a.php", "<?php\n" + text, Units::all);
    std::set<std::uint64_t> fingerprints;
    for (const auto& unit : source.functions)
      fingerprints.insert(compute_fingerprint(source, unit));
    return fingerprints;
  };
  const auto before = hash_pieces(make_statements(0, 200));
  const auto after = hash_pieces(make_statements(1000, 2) + make_statements(0, 200));
  EXPECT_LE(
      std::ranges::count_if(before, [&](auto fingerprint) { return !after.contains(fingerprint); }),
      2);
}

TEST(TopLevelTest, HashesNamesOfGlobalVariables) {
  const auto first = parse_file("a.py", "DEBUG = False", Units::all);
  const auto second = parse_file("a.py", "VERIFY = False", Units::all);
  EXPECT_NE(compute_fingerprint(first, first.functions.at(0)),
            compute_fingerprint(second, second.functions.at(0)));
}

TEST(TopLevelTest, CutsHtmlOfPhpPage) {
  std::string text = "<?php $a = 1; ?>\n";
  for (int i = 0; i < 100; ++i) text += fmt::format("<p>{}</p>\n", i);
  const auto source = parse_file("a.php", text, Units::all);
  EXPECT_GE(source.functions.size(), 3);
  EXPECT_EQ(source.functions.back().end_line, 101);
}

TEST(ParseChangeTest, ReturnsOnlyChangedUnits) {
  const auto make_source = [](int limit) {
    return fmt::format(
        "\nclass A {{\nint f() {{ return 1; }}\nint limit = {};\nint g() {{ return 2; }}\n}}\n",
        limit);
  };
  const auto change = parse_change(make_source(1), make_source(2), *find_language_by_id("java"),
                                   {{{3, 1, 3, 1}}}, Units::all);
  EXPECT_EQ(format_spans(change.before), Spans{"A.(top level) 3-3"});
  EXPECT_EQ(format_spans(change.after), Spans{"A.(top level) 3-3"});
}

TEST(TemplateTest, FindsOutputExpressionsAndEscaping) {
  using Outputs = std::vector<std::string>;
  EXPECT_EQ(list_outputs("a.j2",
                         "{{ a }}{# {{ b }} #}{{ c|safe }}{% autoescape false %}{{ d }}{% "
                         "endautoescape %}{{ e }}"),
            (Outputs{"escaped {{ a }}", "raw {{ c|safe }}", "raw {{ d }}", "escaped {{ e }}"}));
  EXPECT_EQ(list_outputs("a.blade.php", "@if($a) {{ $b }} @{{ c }} {!! $d !!} @endif"),
            (Outputs{"escaped {{ $b }}", "raw {!! $d !!}"}));
  EXPECT_EQ(list_outputs("a.html.erb", "<% a %><%= b %><%= c.html_safe %>"),
            (Outputs{"escaped <%= b %>", "raw <%= c.html_safe %>"}));
  EXPECT_EQ(list_outputs("a.jsp", R"(<c:out value="${a}"/>${b}<%= c %>)"),
            (Outputs{"escaped ${a}", "raw ${b}", "raw <%= c %>"}));
  EXPECT_EQ(list_outputs("a.hbs", "{{#if a}}{{b}}{{{c}}}{{/if}}"),
            (Outputs{"escaped {{b}}", "raw {{{c}}}"}));
  EXPECT_EQ(list_outputs("a.cshtml", "a@b.org @Model.Name. @Html.Raw(f(x))"),
            (Outputs{"escaped @Model.Name", "raw @Html.Raw(f(x))"}));
  EXPECT_EQ(list_outputs("a.vue", R"(<template><p v-html="a">{{ b }}</p></template>)"),
            (Outputs{R"(raw v-html="a")", "escaped {{ b }}"}));
  EXPECT_EQ(list_outputs("a.svelte", "{#if a}{f({b})}{@html c}{/if}"),
            (Outputs{"escaped {f({b})}", "raw {@html c}"}));
}

TEST(TemplateTest, ListsMarkupAndScriptOfComponent) {
  EXPECT_EQ(list_units("a.svelte",
                       "\n<script>\nlet a = 1;\nfunction f() "
                       "{}\n</script>\n<p>\n{a}\n</p>\n<style>\np {}\n</style>"),
            (Spans{"(top level) 2-2", "f 3-3", "(template) 5-7"}));
}

RC_GTEST_PROP(UnitsTest, KeepsFunctionsAndReturnsDisjointUnitsForAnyText, ()) {
  const std::vector<std::string> pieces = {"{",          "}",          "(",
                                           ")",          ";",          "\n",
                                           "\n",         " ",          "f",
                                           ":",          "?",          "\"",
                                           "<<",         "{{",         "}}",
                                           "@",          "<%",         "%>",
                                           "?>",         "<?php ",     "\n#if A\n",
                                           "\n#else\n",  "\n#endif\n", "def f():",
                                           "class A ",   "end",        "function g(){}",
                                           "void g(){}", "fn g(){}",   "m!{",
                                           "a.get('/',", "()=>",       "<script>",
                                           "</script>",  "new(",       "type T =",
                                           "x = 1",      "extension("};
  std::string text;
  for (const auto& piece :
       *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))
    text += piece;
  for (const auto languages : {get_languages(), get_template_languages()}) {
    for (const auto& language : languages) {
      if (*rc::gen::inRange(0, 3) > 0) continue;
      auto source = parse_source(text, language, Units::all);
      std::uint32_t previous_end = 0;
      for (const auto& unit : source.functions) {
        RC_ASSERT(unit.nodes.begin < unit.nodes.end && unit.nodes.end <= source.nodes.size());
        RC_ASSERT(unit.bytes.begin < unit.bytes.end && unit.bytes.end <= text.size());
        RC_ASSERT(unit.start_line == source.get_line_number(unit.bytes.begin));
        if (!unit.is_nested)
          RC_ASSERT(std::exchange(previous_end, unit.bytes.end) <= unit.bytes.begin);
      }
      std::erase_if(source.functions,
                    [](const Function& unit) { return unit.kind != UnitKind::function; });
      const auto functions_only = parse_source(text, language);
      RC_ASSERT(format_spans(source) == format_spans(functions_only));
      for (const auto& [unit, function] :
           std::views::zip(source.functions, functions_only.functions)) {
        RC_ASSERT(compute_fingerprint(source, unit) ==
                  compute_fingerprint(functions_only, function));
      }
    }
  }
}

}  // namespace
}  // namespace vulnlore::syntax
