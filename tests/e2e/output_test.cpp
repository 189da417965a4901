#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

TEST(OutputFlagTest, RejectsOverwritingInputFile) {
  const ScratchDirectory scratch;
  const auto fix = GitRepository(scratch, "r").commit_files("Start", {{"a.c", "int f(void) {}\n"}});
  const auto text = "commit,id,description\n" + fix + ",A,Lark before 1.2 crashes.\n";
  scratch.write_file("in.csv", text);
  scratch.write_file("other.txt", "Lark crashes.");
  for (const std::string command :
       {"read other.txt in.csv", "check in.csv", "tagger suggest in.csv", "scan r --fixes in.csv",
        "backtest r --fixes in.csv", "backtest r --model in.csv", "functions in.csv",
        "locate r other.txt --weights in.csv", "tagger tag other.txt --support in.csv"}) {
    const auto outcome = scratch.run_shell("vulnlore " + command + " -o ./in.csv");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("would replace the input")) << command;
    ASSERT_EQ(scratch.read_file("in.csv"), text) << command;
  }
}

TEST(OutputFlagTest, RejectsOverwritingFileInInputDirectory) {
  const ScratchDirectory scratch;
  for (const auto& [command, file] : {std::pair{"scan f", "f/a.c"}, {"read f", "f/a.txt"}}) {
    scratch.write_file(file, "Lark crashes.");
    EXPECT_EQ(scratch.run_shell(std::string("vulnlore ") + command + " -o " + file).status, 2);
    EXPECT_EQ(scratch.read_file(file), "Lark crashes.");
  }
  scratch.write_file("f/queue.html", "of an earlier run");
  EXPECT_EQ(scratch.run_shell("vulnlore check f --format html -o f/queue.html").status, 0);
}

TEST(OutputFlagTest, StartsCsvRangeAtReleaseBranch) {
  const ScratchDirectory scratch;
  scratch.write_file("a.txt", "Larkspur before 1.4.2 and 2.0.7 leaks keys.");
  EXPECT_THAT(scratch.run_vulnlore({"read", "a.txt", "--format", "csv"}).out,
              HasSubstr(",2,2.0.7,,,introduced,"));
}

TEST(OutputFlagTest, WritesOneHeadingPerHtmlPage) {
  const ScratchDirectory scratch;
  GitRepository(scratch, "r").commit_files("Start", {{"a.txt", "Lark crashes."}});
  for (const std::string command : {"check r/a.txt", "backtest r"}) {
    EXPECT_EQ(scratch.run_shell("vulnlore " + command + " --format html | grep -o '<h1'").out,
              "<h1\n");
  }
}

}  // namespace
}  // namespace vulnlore::testing
