#include "app/registry/option_set.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "app/registry/usage_error.hpp"

namespace vulnlore::registry {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;

class OptionSetTest : public ::testing::Test {
 protected:
  OptionSetTest() {
    set.add_option("FILE", files, "").require_value();
    const auto& all_option = set.add_option("--all", all, "");
    set.add_option("--top", top, "").set_range(1).exclude_options({all_option});
    set.add_option("--min-score", min_score, "").set_range(0, 1).require_any_of({all_option});
    set.add_option("--epochs", epoch_count, "");
    set.add_option("--role", roles, "").set_choices({"hard", "easy"});
    set.add_option("--since", since, "").reject_empty();
    set.add_option("--excludes", use_excludes, "").allow_negation();
  }

  /// Returns the message of the `UsageError`, or an empty string if `arguments` are valid.
  std::string assign_with_file(Arguments arguments) {
    arguments.try_emplace("files", std::vector<Value>{"a"s});
    try {
      set.assign_arguments(arguments);
      return "";
    } catch (const UsageError& error) {
      return error.what();
    }
  }

  std::vector<std::filesystem::path> files;
  bool all = false;
  std::optional<std::size_t> top;
  double min_score = 0.5;
  int epoch_count = 3;
  std::vector<std::string> roles;
  std::string since;
  bool use_excludes = true;
  OptionSet set;
};

TEST_F(OptionSetTest, KeepsDefaultsOfOptionsWithoutValues) {
  EXPECT_EQ(assign_with_file({{"top", {}}}), "");
  EXPECT_EQ(top, std::nullopt);
  EXPECT_EQ(min_score, 0.5);
}

TEST_F(OptionSetTest, ConvertsTextAndNumbersToTheDeclaredType) {
  EXPECT_EQ(assign_with_file({{"all", {true}},
                              {"min_score", {std::uint64_t{1}}},
                              {"epochs", {"7"s}},
                              {"since", {std::uint64_t{12}}}}),
            "");
  EXPECT_EQ(min_score, 1);
  EXPECT_EQ(epoch_count, 7);
  EXPECT_EQ(since, "12");
}

TEST_F(OptionSetTest, NormalizesTheCaseOfChoices) {
  EXPECT_EQ(assign_with_file({{"role", {"HARD"s, "easy"s}}}), "");
  EXPECT_THAT(roles, ElementsAre("hard", "easy"));
}

TEST_F(OptionSetTest, TreatsFalseFlagAsNotGiven) {
  EXPECT_EQ(assign_with_file({{"all", {false}}, {"top", {"3"s}}}), "");
  EXPECT_EQ(top, 3);
}

TEST_F(OptionSetTest, AssignsFalseToNegatableFlag) {
  EXPECT_EQ(assign_with_file({{"excludes", {false}}}), "");
  EXPECT_FALSE(use_excludes);
}

TEST_F(OptionSetTest, NamesTheOptionAndValueOfInvalidArguments) {
  const std::vector<std::pair<Arguments, std::string>> cases = {
      {{{"files", {}}}, "FILE is required"},
      {{{"tops", {"1"s}}}, "unknown option 'tops'"},
      {{{"top", {"0"s}}}, "--top: expected an integer of at least 1, got '0'"},
      {{{"top", {"-1"s}}}, "--top: expected an integer of at least 1, got '-1'"},
      {{{"top", {"5x"s}}}, "--top: expected an integer of at least 1, got '5x'"},
      {{{"top", {2.5}}}, "--top: expected an integer of at least 1, got '2.5'"},
      {{{"top", {"1"s, "2"s}}}, "--top: expected 1 value, got 2"},
      {{{"top", {"1"s}}, {"all", {true}}}, "--all excludes --top"},
      {{{"min_score", {0.1}}}, "--min-score requires --all"},
      {{{"min_score", {double{NAN}}}}, "--min-score: expected a number from 0 to 1, got 'nan'"},
      {{{"epochs", {"4294967297"s}}}, "--epochs: 4294967297 exceeds the maximum of 2^31 - 1"},
      {{{"role", {"soft"s}}}, "--role: expected one of hard, easy, got 'soft'"},
      {{{"since", {""s}}}, "--since: expected a non-empty value, got ''"},
      {{{"files", {"a\0b"s}}}, "FILE: the value contains a null character"},
      {{{"all", {"yes"s}}}, "--all: expected true or false, got 'yes'"}};
  for (const auto& [arguments, message] : cases) EXPECT_EQ(assign_with_file(arguments), message);
}

}  // namespace
}  // namespace vulnlore::registry
