#include "scan/branch/program_changes.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace vulnlore::branch {
namespace {

using EntryPoints = std::vector<entry_points::EntryPoint>;
using Flows = std::vector<dataflow::Flow>;

entry_points::EntryPoint make_entry_point(std::string path, std::string name, std::string route,
                                          std::vector<std::string> guards = {}) {
  return {.path = std::move(path),
          .name = std::move(name),
          .route = std::move(route),
          .guards = std::move(guards)};
}

dataflow::Flow make_flow(const std::string& path, std::uint32_t line, std::uint64_t fingerprint,
                         std::string sink = "db.query()") {
  return {.steps = {{path, 1, "show", "req.query.id"}, {path, line, "show", std::move(sink)}},
          .fingerprint = fingerprint};
}

TEST(ProgramChangesTest, IgnoresRenamedFileOrHandler) {
  const EntryPoints base = {make_entry_point("a.py", "show", "GET /a"),
                            make_entry_point("b.py", "edit", "POST /b")};
  const EntryPoints head = {make_entry_point("moved.py", "show", "GET /a"),
                            make_entry_point("b.py", "update", "POST /b")};
  EXPECT_TRUE(find_changed_entry_points(base, head).empty());
}

TEST(ProgramChangesTest, ReportsChangedRouteAsNew) {
  const auto changes =
      find_changed_entry_points(EntryPoints{make_entry_point("a.py", "show", "GET /a")},
                                EntryPoints{make_entry_point("a.py", "show", "GET /public")});
  ASSERT_EQ(changes.size(), 1);
  EXPECT_TRUE(changes[0].is_new);
}

TEST(ProgramChangesTest, ReportsGuardRemovedTogetherWithARename) {
  const auto changes = find_changed_entry_points(
      EntryPoints{make_entry_point("a.py", "show", "GET /a", {"login", "admin"})},
      EntryPoints{make_entry_point("b.py", "show", "GET /a", {"login"})});
  ASSERT_EQ(changes.size(), 1);
  EXPECT_FALSE(changes[0].is_new);
  EXPECT_THAT(changes[0].removed_guards, ::testing::ElementsAre("admin"));
}

TEST(ProgramChangesTest, IgnoresFlowsThatMovedToAnotherLineOrFile) {
  const Flows base = {make_flow("a.js", 5, 1), make_flow("b.js", 5, 2, "exec()")};
  const Flows head = {make_flow("a.js", 9, 1), make_flow("moved.js", 5, 3, "exec()")};
  EXPECT_TRUE(find_new_flows(base, head).empty());
}

TEST(ProgramChangesTest, ReportsTheCopyOfAnExistingFlow) {
  const auto flows = find_new_flows(Flows{make_flow("a.js", 5, 1)},
                                    Flows{make_flow("a.js", 3, 1), make_flow("a.js", 5, 1)});
  ASSERT_EQ(flows.size(), 1);
  EXPECT_EQ(flows[0].steps.back().line, 3);
}

TEST(ProgramChangesTest, ReportsEveryFlowAgainstAnEmptyBase) {
  EXPECT_EQ(find_new_flows({}, Flows{make_flow("a.js", 5, 1)}).size(), 1);
}

}  // namespace
}  // namespace vulnlore::branch
