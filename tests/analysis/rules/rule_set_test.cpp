#include "analysis/rules/rule_set.hpp"

#include "analysis/rules/rule_parser.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

using namespace rules;

class RuleSetTest : public ::testing::Test {
 protected:
  RuleSet load_text(std::string_view text) {
    scratch.write_file("rules/extra.yaml", text);
    return load_rules(std::vector{scratch / "rules"});
  }

  std::string get_rule_error(std::string_view text) {
    const auto message = get_error_message([&] { load_text(text); });
    return message.substr(message.find("extra.yaml"));
  }

  ScratchDirectory scratch;
};

TEST_F(RuleSetTest, LoadsBundledRulesOfEveryLanguage) {
  const auto rule_set = load_rules();
  for (const auto family : rule_families) {
    if (family == "template") continue;
    EXPECT_FALSE(rule_set.get_taint_rules(family).sinks.empty()) << family;
    EXPECT_FALSE(rule_set.get_entry_point_rules(family).entry_points.empty()) << family;
  }
}

TEST_F(RuleSetTest, PutsExtraRulesBeforeBundledRules) {
  const auto rule_set = load_text(
      "language: [TypeScript, go]\nsinks:\n- {match: a.b, cwe: CWE-89, argument: [receiver, 2..]}");
  const auto& sinks = rule_set.get_taint_rules("javascript").sinks;
  ASSERT_EQ(sinks.size(), load_rules().get_taint_rules("javascript").sinks.size() + 1);
  EXPECT_EQ(sinks.front().weaknesses, make_weakness_set(Weakness::sql_injection));
  EXPECT_EQ(sinks.front().operands, ~0b110U);
}

TEST_F(RuleSetTest, RejectsUnknownKeyWithItsLine) {
  EXPECT_THAT(
      get_rule_error("language: go\nsinks:\n- match: a\n  cwe: 89\n  argumnt: 1"),
      ::testing::StartsWith("extra.yaml:5: unknown key 'argumnt'; expected one of match, cwe"));
}

TEST_F(RuleSetTest, RejectsInvalidValueWithItsLine) {
  for (const auto& [rule, message] : std::vector<std::pair<std::string, std::string>>{
           {"sinks: [{match: a, cwe: 98765}]", "cwe: unsupported weakness '98765'"},
           {"sinks: [{match: a}]", "a sink requires exactly one cwe"},
           {"sources: [{cwe: 22}]", "the key 'match' is required"},
           {"sources: [{match: a..b}]", "match: invalid pattern 'a..b'"},
           {"sources: [{match: a, probability: 2}]", "probability: expected a number above 0"},
           {"sources: [{match: a, output: 31}]", "output: expected receiver, any, N or N.."},
           {"sources: {match: a}", "sources: expected a list of rules"},
           {"routing: [{match: a, role: b}]", "role: expected one of group, mount"},
           {"entry_points: [{function: a, export: b}]", "an entry point requires exactly one of"},
           {"entry_points: [{function: a, public: 7}]", "public: expected true or false"}}) {
    EXPECT_THAT(get_rule_error("language: go\n" + rule),
                ::testing::StartsWith("extra.yaml:2: " + message));
  }
}

TEST_F(RuleSetTest, RejectsUnknownLanguage) {
  EXPECT_THAT(get_rule_error("language: cobol"), HasSubstr(":1: language: expected all or one of"));
}

TEST_F(RuleSetTest, RejectsNewerFormat) {
  EXPECT_THAT(get_rule_error("format: 2\nlanguage: go"),
              HasSubstr("rule format 2 is not supported"));
}

TEST_F(RuleSetTest, RejectsDirectoryWithoutRuleFiles) {
  EXPECT_THAT(get_error_message([&] { load_rules(std::vector{scratch.get_path()}); }),
              HasSubstr("contains no .yaml or .yml rule file"));
}

}  // namespace
}  // namespace vulnlore::testing
