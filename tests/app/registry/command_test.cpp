#include "app/registry/command.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <set>

#include "app/registry/usage_error.hpp"
#include "app/report/destination.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::registry {
namespace {

using namespace std::string_literals;

struct NameCollector : report::RowSink {
  void set_columns(std::span<const std::string> columns) override {
    name_index = std::ranges::find(columns, "name") - columns.begin();
  }
  void add_row(std::vector<table::Cell> row) override {
    names.push_back(std::get<std::string>(row.at(name_index)));
  }

  std::size_t name_index = 0;
  std::vector<std::string> names;
};

void expect_unique_keywords(const Command& command) {
  for (const auto& subcommand : command.subcommands) expect_unique_keywords(subcommand);
  if (!command.bind_options) return;
  OptionSet set;
  const auto handler = command.bind_options(set);
  std::set<std::string> keywords;
  for (const auto& option : set.get_options())
    EXPECT_TRUE(keywords.insert(option.get_keyword()).second) << command.name << option.name;
}

TEST(RegistryTest, GivesEachOptionOfACommandAUniqueKeyword) {
  expect_unique_keywords(get_root_command());
}

TEST(RegistryTest, RejectsUnknownCommand) {
  EXPECT_THROW(get_command(std::array{"corpus"s, "sort"s}), UsageError);
}

TEST(RegistryTest, RejectsGroupWithoutSubcommand) {
  EXPECT_THROW(run_command(get_command(std::array{"corpus"s}), {}), UsageError);
}

TEST(RegistryTest, SendsRowsToTheSinkAndKeepsNoArgumentsBetweenRuns) {
  const testing::ScratchDirectory scratch;
  scratch.write_file("a.c", "int first(void) { return 1; }\n");
  scratch.write_file("b.c", "int second(void) { return 2; }\n");
  const auto& command = get_command(std::array{"functions"s});
  const std::vector<Value> path = {(scratch / ".").string()};
  NameCollector rows;
  run_command(command, {{"path", path}, {"exclude", {"a.c"s}}}, {.row_sink = &rows});
  run_command(command, {{"path", path}}, {.row_sink = &rows});
  EXPECT_THAT(rows.names, ::testing::ElementsAre("second", "first", "second"));
}

}  // namespace
}  // namespace vulnlore::registry
