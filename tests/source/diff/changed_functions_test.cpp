#include "source/diff/changed_functions.hpp"

#include <fmt/format.h>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::diff {
namespace {

using vulnlore::testing::GitRepository;
using vulnlore::testing::ScratchDirectory;
using Files = std::map<std::string, std::string>;
using Pairs = std::vector<std::string>;
using DropCounts = std::map<std::string, std::size_t>;

struct ChangeSummary {
  Pairs pairs;
  DropCounts drop_counts;
};

ChangeSummary summarize_head_commit(const GitRepository& git_repository) {
  const auto repository = git::Repository::open(git_repository.get_path());
  const auto changes = find_changed_functions(repository, *repository.find_head());
  ChangeSummary summary{.drop_counts = changes.drop_counts};
  for (const auto& [before, after] : changes.pairs) {
    summary.pairs.push_back(fmt::format("{}:{} {} -> {}:{} {}", before.path, before.start_line,
                                        before.name, after.path, after.start_line, after.name));
  }
  return summary;
}

ChangeSummary summarize_diff(const Files& before, const Files& after) {
  const ScratchDirectory scratch;
  GitRepository git_repository(scratch, "r");
  git_repository.commit_files("before", before);
  git_repository.run_git("rm -qr .");
  git_repository.commit_files("after", after);
  return summarize_head_commit(git_repository);
}

TEST(ChangedFunctionsTest, PairsOnlyFunctionsWithChangedFingerprint) {
  const auto summary = summarize_diff({{"a.c",
                                        "int a(int n) { return n < 9; }\nint b(int n) { return n; "
                                        "}\nint c() { return 3; }\nint gone() { return x(); }"},
                                       {"tests/t.c", "int t() { return 1; }"},
                                       {"NEWS", "old"}},
                                      {{"a.c",
                                        "// new\nint a(int n) { return n <= 9; }\nint b(int m) {\n "
                                        "return m; }\nint c() { return 3; }\nvoid fresh() {}"},
                                       {"tests/t.c", "int t() { return 2; }"},
                                       {"NEWS", "new"}});
  EXPECT_EQ(summary.pairs, Pairs{"a.c:1 a -> a.c:2 a"});
  EXPECT_EQ(summary.drop_counts,
            (DropCounts{{"files of test code", 1},
                        {"files that are not source in a supported language", 1},
                        {"functions changed only in comments, layout or names", 1},
                        {"functions that the fix added", 1},
                        {"functions that the fix removed", 1}}));
}

TEST(ChangedFunctionsTest, MatchesReorderedAndExtendedOverloads) {
  EXPECT_EQ(
      summarize_diff({{"A.java",
                       "class A {\nvoid f(int a) { one(a); }\nvoid f(String s) { two(s); "
                       "}\nvoid f(long l) { three(l); go(); }\n}"}},
                     {{"A.java",
                       "class A {\nvoid f(long l, int max) { three(l); go(); }\nvoid f(String "
                       "s) { two(clean(s)); }\nvoid f(int a) { one(a); }\n}"}})
          .pairs,
      (Pairs{"A.java:3 f -> A.java:3 f", "A.java:4 f -> A.java:2 f"}));
}

TEST(ChangedFunctionsTest, MatchesAcrossRenames) {
  const std::string body =
      "(data, size):\n    head = data[:size]\n    tail = data[size:]\n    log(head, tail)\n";
  EXPECT_EQ(
      summarize_diff({{"old.py", "def keep():\n    pass\ndef split" + body}},
                     {{"new.py", "def keep():\n    pass\ndef split" + body + "    check()\n"}})
          .pairs,
      Pairs{"old.py:3 split -> new.py:3 split"});
  EXPECT_EQ(
      summarize_diff({{"a.py", "def split" + body}}, {{"a.py", "def cut" + body + "    check()\n"}})
          .pairs,
      Pairs{"a.py:1 split -> a.py:1 cut"});
}

TEST(ChangedFunctionsTest, AttributesChangeToInnermostFunction) {
  EXPECT_EQ(
      summarize_diff(
          {{"a.py", "def outer(a):\n    def inner():\n        return a\n    return inner\n"}},
          {{"a.py", "def outer(a):\n    def inner():\n        return a + 1\n    return inner\n"}})
          .pairs,
      Pairs{"a.py:2 inner -> a.py:2 inner"});
  EXPECT_EQ(summarize_diff(
                {{"a.py", "def outer(a):\n    def inner():\n        return a\n    return inner\n"}},
                {{"a.py", "def outer(b):\n    def inner():\n        return b\n    return inner\n"}})
                .pairs,
            Pairs{});
}

TEST(ChangedFunctionsTest, DiffsMergeAgainstFirstParent) {
  const ScratchDirectory scratch;
  GitRepository git_repository(scratch, "r");
  git_repository.commit_files("start",
                              {{"a.c", "int a() { return 1; }"}, {"b.c", "int b() { return 1; }"}});
  git_repository.run_git("checkout -q -b fix");
  git_repository.commit_files("fix", {{"a.c", "int a() { return 2; }"}});
  git_repository.run_git("checkout -q main");
  git_repository.commit_files("other work", {{"b.c", "int b() { return 2; }"}});
  git_repository.merge_branch("fix");
  EXPECT_EQ(summarize_head_commit(git_repository).pairs, Pairs{"a.c:1 a -> a.c:1 a"});
}

}  // namespace
}  // namespace vulnlore::diff
