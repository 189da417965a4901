#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

/// Mines one commit from a loopback forge, with a git `insteadOf` setting that rewrites `from` to
/// `to`.
ProcessResult mine_with_url_rewrite(const std::string& from, const std::string& to) {
  const ScratchDirectory scratch;
  GitRepository repository(scratch, "forge/o/n");
  repository.commit_files("write", {{"a.c", "int f(void) { return 0; }\n"}});
  const auto fix = repository.commit_files("fix", {{"a.c", "int f(void) { return 1; }\n"}});
  scratch.write_file(
      "mine.sh",
      "git config -f .gitconfig url." + to + ".insteadOf " + from +
          "\necho repository,commit > fixes.csv\necho " + from + "n," + fix +
          " >> fixes.csv\n"
          "HOME=$PWD vulnlore mine fixes.csv --repos clones --allow-host $FORGE -o c.db");
  return scratch.run_shell(
      "python3 " + quote_for_shell(get_source_path("tests/support/https_forge.py").string()) +
      " forge 'sh mine.sh'");
}

TEST(CloneTest, AppliesMirrorRewriteButNotSshRewrite) {
  const auto mirrored = mine_with_url_rewrite("https://$FORGE/elsewhere/", "https://$FORGE/o/");
  EXPECT_EQ(mirrored.status, 0) << mirrored.err;
  const auto over_ssh = mine_with_url_rewrite("https://$FORGE/o/", "ssh://git@$FORGE/o/");
  EXPECT_EQ(over_ssh.status, 0) << over_ssh.err;
}

}  // namespace
}  // namespace vulnlore::testing
