#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/rows.hpp"

namespace vulnlore::testing {
namespace {

using Rows = std::vector<std::string>;
constexpr auto function = "int f(void) { return 0; }\n";

Rows list_paths(const ScratchDirectory& scratch, const std::string& arguments) {
  const auto outcome = scratch.run_shell("vulnlore functions --format jsonl " + arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return extract_fields(outcome.out, {"path"});
}

TEST(FunctionsTest, MatchesReferenceSpans) {
  const auto cases = find_reference_path("cases/functions");
  if (!cases) GTEST_SKIP() << "VULNLORE_REFERENCE_DATA is not set";
  const auto output = ScratchDirectory().run_vulnlore({"functions", *cases, "--format", "csv"}).out;
  const auto expected = read_file(*cases / "expected.csv", SIZE_MAX);
  EXPECT_EQ(std::ranges::count(output, '\n'), std::ranges::count(expected, '\n'));
  for (const auto row :
       split_text(trim_whitespace(expected).substr(expected.find('\n') + 1), '\n')) {
    EXPECT_THAT(output, HasSubstr("\n" + std::string(trim_whitespace(row)) + ","));
  }
}

TEST(FunctionsTest, ListsOtherKindsOnlyWithFlag) {
  const ScratchDirectory scratch;
  scratch.write_file("a.php", "<?php\nfunction f() {}\nexec($_GET['command']);\n");
  scratch.write_file("b.twig", "<p>{{ name|raw }}</p>\n");
  const auto list_units = [&](const std::string& flags) {
    return extract_fields(scratch.run_shell("vulnlore functions --format jsonl " + flags).out,
                          {"path", "start_line", "kind", "language"});
  };
  EXPECT_EQ(list_units(""), Rows{"a.php 2 function php"});
  EXPECT_EQ(list_units("--all-kinds --metrics --ngrams"),
            (Rows{"a.php 2 function php", "a.php 3 top_level php", "b.twig 1 template twig"}));
}

TEST(FunctionsTest, ReadsWorkTreeAndCommit) {
  const ScratchDirectory scratch;
  GitRepository repository(scratch, "r");
  repository.commit_files("first", {{"old.c", function}, {"lib/kept.c", function}});
  repository.run_git("rm -q old.c");
  repository.commit_files("second", {});
  scratch.write_file("r/new.c", function);
  repository.run_git("clone -q --bare . ../bare.git");
  EXPECT_EQ(list_paths(scratch, "r"), (Rows{"lib/kept.c", "new.c"}));
  EXPECT_EQ(list_paths(scratch, "r/lib"), Rows{"lib/kept.c"});
  EXPECT_EQ(list_paths(scratch, "r/lib/kept.c"), Rows{"lib/kept.c"});
  EXPECT_EQ(list_paths(scratch, "bare.git"), Rows{"lib/kept.c"});
  EXPECT_EQ(list_paths(scratch, "bare.git --rev HEAD~1"), (Rows{"lib/kept.c", "old.c"}));
  EXPECT_EQ(scratch.run_vulnlore({"functions", "r", "--rev", "nowhere"}).status, 2);

  scratch.write_file("r/unpacked/a.c", function);
  EXPECT_EQ(list_paths(scratch, "r/unpacked"), Rows{"a.c"});
}

TEST(FunctionsTest, MatchesGitIgnoreRules) {
  const ScratchDirectory scratch;
  GitRepository repository(scratch, "r");
  repository.commit_files("tracked before it was ignored", {{"build/tracked.c", function}});
  scratch.write_file(
      "r/.gitignore",
      "# note\nbuild/\n*.gen.c\n!keep.gen.c\n/top.c\ndoc/**/x.c\nlogs/**\n[ab]?.c\r\n");
  scratch.write_file("r/sub/.gitignore", "!deep.gen.c\nlocal/only.c\n");
  scratch.write_file("r/.git/info/exclude", "private.c\n");
  for (const std::string file :
       {"build/new.c", "x.gen.c", "keep.gen.c", "top.c", "sub/top.c", "doc/x.c", "doc/a/b/x.c",
        "doc/y.c", "logs/a/b.c", "a1.c", "c1.c", "sub/deep.gen.c", "deep.gen.c", "sub/local/only.c",
        "local/only.c", "private.c", "sub/build/z.c"}) {
    scratch.write_file("r/" + file, function);
  }
  const auto git_output =
      repository.run_git("ls-files --cached --others --exclude-standard '*.c' | LC_ALL=C sort");
  const auto expected = split_text(git_output, '\n');
  EXPECT_EQ(list_paths(scratch, "r"), Rows(expected.begin(), expected.end()));
}

TEST(FunctionsTest, ReadsSplitIndexLinkedWorkTreeAndUnknownFormat) {
  const ScratchDirectory scratch;
  GitRepository repository(scratch, "r");
  repository.commit_files("first", {{"lib/a.c", function}});
  repository.run_git("worktree add -q ../linked");
  repository.run_git("update-index --split-index");
  repository.run_git("init -q --object-format=sha256 ../new");
  scratch.write_file("r/.gitignore", "lib\n");
  scratch.write_file("new/lib/a.c", function);
  for (const auto* directory : {"r", "linked", "new"})
    EXPECT_EQ(list_paths(scratch, directory), Rows{"lib/a.c"}) << directory;
}

TEST(FunctionsTest, AppliesIncludeAndExcludePatterns) {
  const ScratchDirectory scratch;
  for (const auto* file : {"src/a.c", "src/old/b.c", "src/c.cc", "tools/d.c", "tests/e.c"})
    scratch.write_file(file, function);
  EXPECT_EQ(list_paths(scratch, "--include src --exclude old/ --exclude '*.cc' ."),
            Rows{"src/a.c"});
  EXPECT_EQ(list_paths(scratch, "--include './tools/*.c' --include '*.cc'"),
            (Rows{"src/c.cc", "tools/d.c"}));
}

TEST(FunctionsTest, SkipsSymbolicLinksAndFifos) {
  const ScratchDirectory scratch;
  scratch.write_file("outside/secret.c", function);
  scratch.write_file("outside/ignore", "*.c\n");
  scratch.write_file("in/a.c", function);
  ASSERT_EQ(
      scratch
          .run_shell("cd in && ln -s ../outside/secret.c link.c && ln -s ../outside folder && "
                     "ln -s ../outside/ignore .gitignore && mkfifo pipe.c")
          .status,
      0);
  EXPECT_EQ(list_paths(scratch, "in"), Rows{"a.c"});
}

TEST(FunctionsTest, EscapesControlCharactersAndFormulasInPaths) {
  const ScratchDirectory scratch;
  scratch.write_file("=cmd()\x1b[2J,\xFF.c", function);
  EXPECT_THAT(scratch.run_vulnlore({"functions"}).out, HasSubstr(R"(=cmd()\u001b[2J,\xff.c)"));
  EXPECT_THAT(scratch.run_vulnlore({"functions", "--format", "csv"}).out, HasSubstr("\n\"'=cmd()"));
  EXPECT_EQ(list_paths(scratch, "."), Rows{"=cmd()\x1b[2J,\uFFFD.c"});
}

}  // namespace
}  // namespace vulnlore::testing
