#include "source/syntax/java_pruning.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "source/syntax/parse.hpp"

namespace vulnlore::syntax {
namespace {

const Language& get_java() { return *find_language_by_id("java"); }

TEST(JavaPruningTest, EndsPreambleAfterSimpleImports) {
  const auto strip_preamble = [](std::string_view text) {
    return text.substr(find_preamble_end(text));
  };
  EXPECT_EQ(strip_preamble("/* a */ // b\npackage a.b;\r\nimport static c.*;\n@D class E {}"),
            "\n@D class E {}");
  EXPECT_EQ(strip_preamble("import a; import /* ; */ b;"), " import /* ; */ b;");
  EXPECT_EQ(strip_preamble("import a\nclass B { int f() { return 1; } }").size(), 42);
  EXPECT_EQ(strip_preamble("/* open"), "/* open");
  EXPECT_TRUE(parse_source("package a;", get_java()).functions.empty());
}

TEST(JavaPruningTest, ClearsUnchangedMembers) {
  const auto make_file = [](int n) {
    return fmt::format(
        "import a;\nclass A {{\n/** Doc. */\nint f() {{\nreturn 1;\n}}\nint g() {{\nh();\n"
        "return {};\n}}\n}}\n",
        n);
  };
  const auto [before, after] =
      prune_unchanged_members(make_file(1), make_file(2), {{{8, 1, 8, 1}}});
  EXPECT_EQ(after.text, "\nclass A {\n\n\n\n\nint g() {\nh();\nreturn 2;\n}\n}\n");
}

std::vector<std::string> format_functions(const ParsedFile& source,
                                          const ParsedFile* baseline = nullptr) {
  std::vector<std::string> descriptions;
  for (const auto& function : source.functions) {
    const auto has_equal_text = [&](const Function& other) {
      return baseline->get_text(other.bytes) == source.get_text(function.bytes);
    };
    if (baseline != nullptr && std::ranges::any_of(baseline->functions, has_equal_text)) continue;
    descriptions.push_back(fmt::format("{} {} {} {}", qualify_name(function.scope, function.name),
                                       function.start_line, function.nodes.size(),
                                       source.get_indented_text(function)));
  }
  return descriptions;
}

RC_GTEST_PROP(JavaPruningTest, MatchesDifferenceOfFullParses, ()) {
  // `#` is replaced by a number that may differ between the versions, and `%` by a number unique to
  // the member.
  const std::vector<std::string> members = {
      "int f%() {\n  g();\n  return #;\n}\n",
      "@A({\n  #\n})\nvoid f%() {\n  if (a) {\n    g(#);\n  }\n}\n",
      "/** #; */\nint f%() { return 1; } int g%() { return #; }\n",
      "String s% = \"\"\"\n  };\n  #\"\"\";\n",
      "class B% {\n  int x;\n  int f%() {\n    return #;\n  }\n}\n",
      "Object o% = new Object() {\n  int f%() { return #; }\n}\n.toString();\n",
      "int f%() {\n  return #;\n} // }\n"};
  const auto type = *rc::gen::element<std::string>("class A {\n", "enum A {\nX,\nY;\n", "");
  std::string before = type;
  std::string after = type;
  std::vector<Hunk> hunks;
  for (int count = *rc::gen::inRange(1, 8); count > 0; --count) {
    const auto member = *rc::gen::elementOf(members);
    for (const char byte : member) {
      const bool differs = byte == '#' && *rc::gen::inRange(0, 3) == 0;
      const auto replacement =
          byte == '#' || byte == '%' ? std::to_string(count) : std::string{byte};
      const auto line = static_cast<std::uint32_t>(std::ranges::count(before, '\n'));
      if (differs && (hunks.empty() || hunks.back().old_start != line)) {
        hunks.push_back({line, 1, line, 1});
      }
      before += replacement;
      after += differs ? "99" : replacement;
    }
  }
  for (auto* text : {&before, &after}) *text += type.empty() ? "" : "}\n";

  const auto change = parse_change(before, after, get_java(), hunks);
  const auto full_before = parse_source(before, get_java());
  const auto full_after = parse_source(after, get_java());
  RC_ASSERT(format_functions(change.before) == format_functions(full_before, &full_after));
  RC_ASSERT(format_functions(change.after) == format_functions(full_after, &full_before));
}

}  // namespace
}  // namespace vulnlore::syntax
