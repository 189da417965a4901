#include "analysis/history/line_origins.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "support/git_repository.hpp"

namespace vulnlore::history {
namespace {

using ::testing::ElementsAre;

const std::string original =
    "int first = read_first();\nif (length > capacity) return -1;\n"
    "int middle = read_middle();\nint later = read_later();\nint last = read_last();\n";

class LineOriginsTest : public ::testing::Test {
 protected:
  LineOriginsTest() { fixture_.commit_files("write", {{"a.c", original}, {"b.c", "int b;\n"}}); }

  std::vector<std::string> list_authors(const std::string& path, std::uint32_t line,
                                        TraceDepth depth = TraceDepth::moves) const {
    const auto repository = git::Repository::open(fixture_.get_path());
    const auto head = repository.resolve_revision("HEAD");
    git::CommitLog log;
    log.add_commits(repository, head, [](auto) { return true; });
    const std::vector<LineQuery> queries = {
        {path, git::ObjectId::from_hex(fixture_.run_git("rev-parse HEAD:" + path)), line, depth}};
    const auto origins = trace_lines(repository, log, head, queries);
    std::vector<std::string> messages;
    for (const auto index : origins.authors[0]) {
      messages.emplace_back(trim_whitespace(log.commits[index].message));
    }
    return messages;
  }

  testing::ScratchDirectory scratch_;
  testing::GitRepository fixture_{scratch_, "r"};
};

TEST_F(LineOriginsTest, FollowsBothHalvesOfWrappedLine) {
  fixture_.commit_files("wrap", {{"a.c", replace_all(original, ") return", ")\nreturn")}});
  EXPECT_THAT(list_authors("a.c", 2), ElementsAre("wrap", "write"));
  EXPECT_THAT(list_authors("a.c", 3), ElementsAre("wrap", "write"));
  EXPECT_THAT(list_authors("a.c", 4), ElementsAre("write"));
}

TEST_F(LineOriginsTest, StopsAtInsertedLine) {
  fixture_.commit_files("insert", {{"a.c", "start_timer();\n" + original}});
  EXPECT_THAT(list_authors("a.c", 1), ElementsAre("insert"));
}

TEST_F(LineOriginsTest, FollowsMoveOnlyIfRequested) {
  fixture_.commit_files("move", {{"a.c", "int a;\n"}, {"b.c", "int b;\n" + original}});
  EXPECT_THAT(list_authors("b.c", 3), ElementsAre("write"));
  EXPECT_THAT(list_authors("b.c", 3, TraceDepth::edits), ElementsAre("move"));
}

TEST_F(LineOriginsTest, FollowsEditsOnBothSidesOfMerge) {
  fixture_.run_git("checkout -q -b side");
  fixture_.commit_files("side", {{"a.c", replace_all(original, "length >", "length >=")}});
  fixture_.run_git("checkout -q main");
  fixture_.commit_files("main", {{"a.c", replace_all(original, "int last", "long last")}});
  fixture_.merge_branch("side");
  EXPECT_THAT(list_authors("a.c", 2), ElementsAre("side", "write"));
  EXPECT_THAT(list_authors("a.c", 5), ElementsAre("main", "write"));
}

}  // namespace
}  // namespace vulnlore::history
