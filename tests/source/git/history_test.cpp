#include "source/git/history.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/text.hpp"
#include "source/git/line_diff.hpp"
#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::git {
namespace {

using vulnlore::testing::GitRepository;
using vulnlore::testing::ScratchDirectory;
using Messages = std::vector<std::string>;

std::string make_numbered_lines(int first, int last) {
  std::string text;
  for (int line = first; line <= last; ++line) text += fmt::format("line number {}\n", line);
  return text;
}

/// Returns the messages of the commits that changed `span` of `path` at HEAD.
Messages list_span_commits(const GitRepository& fixture, const std::string& path, LineSpan span) {
  const auto repository = Repository::open(fixture.get_path());
  storage::Cache no_cache(false);
  HistoryWalker history(repository, no_cache, [](auto) { return true; }, "");
  const std::vector<FollowedFile> files = {
      {path, ObjectId::from_hex(fixture.run_git("rev-parse HEAD:" + path)), {span}}};
  const auto histories = history.follow_files(*repository.find_head(), files);
  Messages messages;
  for (const auto& change : histories[0].span_changes[0]) {
    messages.emplace_back(trim_whitespace(history.get_log().commits[change.commit].message));
  }
  return messages;
}

TEST(HistoryWalkerTest, FollowsLinesThroughShiftsRenamesAndReformatting) {
  const ScratchDirectory scratch;
  GitRepository fixture(scratch, "r");
  auto text = make_numbered_lines(1, 30);
  fixture.commit_files("write", {{"a.c", text}});
  fixture.commit_files("inside", {{"a.c", text = replace_all(text, "number 12", "twelve")}});
  fixture.commit_files("above", {{"a.c", text = make_numbered_lines(100, 104) + text}});
  fixture.commit_files("indent",
                       {{"a.c", text = replace_all(text, "line number 13", "  line  number 13")}});
  fixture.run_git("rm -q a.c");
  fixture.commit_files("rename and edit", {{"lib/b.c", replace_all(text, "line number 14\n", "")}});
  EXPECT_EQ(list_span_commits(fixture, "lib/b.c", {15, 20}),
            (Messages{"rename and edit", "inside", "write"}));
  EXPECT_EQ(list_span_commits(fixture, "lib/b.c", {1, 3}), Messages{"above"});
}

TEST(HistoryWalkerTest, FindsChangesOnBothSidesOfMerge) {
  const ScratchDirectory scratch;
  GitRepository fixture(scratch, "r");
  const auto text = make_numbered_lines(1, 30);
  fixture.commit_files("write", {{"a.c", text}});
  fixture.run_git("checkout -q -b side");
  fixture.commit_files("on the side",
                       {{"a.c", replace_all(text, "number 5\n", "five\nand more\n")}});
  fixture.run_git("checkout -q main");
  fixture.commit_files("on main", {{"a.c", replace_all(text, "number 20", "twenty")}});
  fixture.merge_branch("side");
  EXPECT_EQ(list_span_commits(fixture, "a.c", {2, 25}),
            (Messages{"on main", "on the side", "write"}));
  EXPECT_EQ(list_span_commits(fixture, "a.c", {19, 22}), (Messages{"on main", "write"}));
}

TEST(HistoryWalkerTest, ReportsRevertedCommit) {
  const ScratchDirectory scratch;
  GitRepository fixture(scratch, "r");
  fixture.commit_files("write", {{"a.c", "one\ntwo\nthree\n"}});
  fixture.commit_files("change", {{"a.c", "one\n2\nthree\n"}});
  fixture.commit_files("revert", {{"a.c", "one\ntwo\nthree\n"}});
  EXPECT_EQ(list_span_commits(fixture, "a.c", {0, 3}), (Messages{"revert", "change", "write"}));
}

RC_GTEST_PROP(LineDiffTest, ProducesHunksThatTransformInput, ()) {
  const auto line_generator = rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 6));
  // A long common prefix and suffix exercise trim_common_lines().
  const auto make_text = [](const std::vector<int>& numbers) {
    auto text = make_numbered_lines(10, 50);
    for (const int number : numbers) text += make_numbered_lines(number, number);
    return text + make_numbered_lines(60, 99);
  };
  const auto before = make_text(*line_generator);
  const auto after = make_text(*line_generator);
  const auto whitespace = *rc::gen::element(Whitespace::significant, Whitespace::ignored);
  auto lines = split_text(before, '\n');
  const auto expected = split_text(after, '\n');
  for (const auto& hunk : diff_lines(before, after, whitespace)) {
    const auto position = lines.erase(lines.begin() + hunk.new_start,
                                      lines.begin() + hunk.new_start + hunk.old_count);
    lines.insert(position, expected.begin() + hunk.new_start,
                 expected.begin() + hunk.get_new_end());
  }
  RC_ASSERT(lines == expected);
}

}  // namespace
}  // namespace vulnlore::git
