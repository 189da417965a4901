#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/rows.hpp"

namespace vulnlore::testing {
namespace {

class ExcludesTest : public ::testing::Test {
 protected:
  using Paths = std::vector<std::string>;

  ExcludesTest() { repository_.commit_files("Start", {{"main.py", "def run():\n    return 1\n"}}); }

  Paths list_paths(const std::string& arguments) {
    const auto result = scratch_.run_shell("export HOME=$PWD/home XDG_CONFIG_HOME=; vulnlore " +
                                           arguments + " --format jsonl");
    EXPECT_EQ(result.status, 0) << result.err;
    return extract_fields(result.out, {"path"});
  }

  ScratchDirectory scratch_;
  GitRepository repository_{scratch_, "project"};
};

TEST_F(ExcludesTest, AppliesDefaultGlobalIgnoreFileToUntrackedFiles) {
  scratch_.write_file("project/local.py", "def get_key():\n    return 2\n");
  scratch_.write_file("home/.config/git/ignore", "*.py\n");
  EXPECT_EQ(list_paths("functions project"), Paths{"main.py"});
}

TEST_F(ExcludesTest, AppliesConfiguredGlobalIgnoreFile) {
  scratch_.write_file("project/local.py", "def get_key():\n    return 2\n");
  scratch_.write_file("home/.gitconfig", "[core]\nexcludesFile = ~/ignore\n");
  scratch_.write_file("home/ignore", "local.py\n");
  EXPECT_EQ(list_paths("functions project"), Paths{"main.py"});
}

TEST_F(ExcludesTest, ScansFileThatBranchDeclaresGenerated) {
  repository_.commit_files("Add",
                           {{"shell.py", "# @generated\ndef run(a):\n    return eval(a)\n"}});
  EXPECT_EQ(list_paths("scan project"), Paths{"main.py"});
  EXPECT_EQ(list_paths("scan project --since HEAD~"), Paths{"shell.py"});
}

}  // namespace
}  // namespace vulnlore::testing
