#include "base/formats/yaml.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "support/helpers.hpp"

namespace vulnlore::formats {
namespace {

using vulnlore::testing::get_error_message;

std::string parse_entries(std::string_view text) {
  std::string entries;
  read_yaml(text, "t.yaml", [&](const YAML::Node& root) {
    for_each_entry(root, to_lower, [&](const std::string& name, const YAML::Node& value) {
      entries += name + '=' + value.Scalar() + ' ';
    });
  });
  return entries;
}

std::string get_parse_error(std::string_view text) {
  return get_error_message([&] { parse_entries(text); });
}

TEST(YamlTest, ParsesAllDialectsToSameEntries) {
  for (const auto* text : {"a: 1\nb: 2", "# note\ra: 1\rb: 2\r", "a: 1\r\r\nB:\u00a02\r\r\n",
                           "```yaml\na: 1\nb: 2\n```\n", "---\n---\na: 1\nb: 2\n---\n"}) {
    EXPECT_EQ(parse_entries(text), "a=1 b=2 ") << text;
  }
}

TEST(YamlTest, RejectsInputThatYamlCppIgnores) {
  EXPECT_THAT(get_parse_error("a: 1\n---\nb: 2"),
              testing::HasSubstr("t.yaml:3: a second document"));
  EXPECT_THAT(get_parse_error(" a: 1\nb: 2"), testing::HasSubstr("t.yaml:2: a second document"));
  EXPECT_THAT(get_parse_error("a: \"1\nb: 2\n"), testing::HasSubstr("not valid YAML"));
  EXPECT_THAT(get_parse_error("a:\n\tb: 2\n"), testing::HasSubstr("not tabs"));
  EXPECT_EQ(get_parse_error("a: 1\nA: 2"), "t.yaml:2: 'a' is given twice");
  EXPECT_EQ(get_parse_error(","), "t.yaml:1: unexpected character");
}

TEST(YamlTest, RejectsOnlyDocumentWithInvalidByte) {
  std::string values;
  const auto read_documents = [&] {
    read_yaml_documents("a: é\n---\nb: 1\na: \x92\n---\na: 3\n", "t.yaml",
                        [&](const YAML::Node& document) { values += document["a"].Scalar(); });
  };
  EXPECT_EQ(get_error_message(read_documents), "t.yaml:4: invalid byte 0x92; expected UTF-8");
  EXPECT_EQ(values, "é3");
}

TEST(YamlTest, ReportsExceededLimit) {
  const auto make_nested_list = [](std::size_t depth) {
    return "a: " + std::string(depth - 1, '[') + std::string(depth - 1, ']');
  };
  EXPECT_EQ(parse_entries(make_nested_list(64)), "a= ");
  EXPECT_EQ(get_parse_error(make_nested_list(65)), "t.yaml:1: YAML is nested more than 64 deep");
  std::string doubling = "a0: &a0 x\n";
  std::string deepening = doubling;
  for (int i = 0; i < 70; ++i) {
    doubling += fmt::format("a{1}: &a{1} [*a{0}, *a{0}]\n", i, i + 1);
    deepening += fmt::format("a{1}: &a{1} [*a{0}]\n", i, i + 1);
  }
  EXPECT_THAT(get_parse_error(doubling), testing::HasSubstr("aliases expand it past 4 MiB"));
  EXPECT_EQ(get_parse_error(deepening), "t.yaml:65: YAML is nested more than 64 deep");
  EXPECT_THAT(get_parse_error(std::string((2 << 20) + 1, '#')),
              testing::HasSubstr("limit of 2 MiB"));
}

}  // namespace
}  // namespace vulnlore::formats
