#include "e2e/project_fixture.hpp"

namespace vulnlore::testing {
namespace {

using SettingsTest = ProjectFixture;

TEST_F(SettingsTest, AppliesDefaultsUnlessFlagsOverride) {
  write_project_file(".vulnlore.yaml", "exclude: [net/]\ntop: 1\n");
  EXPECT_EQ(scan_rows("", {"path"}), Rows{"size.c"});
  EXPECT_EQ(scan_rows("--all", {"path"}), Rows(2, "size.c"));
  EXPECT_EQ(scan_rows("--no-settings", {"path"}).size(), 3);
}

TEST_F(SettingsTest, RejectsInvalidSettingWithLineNumber) {
  for (const std::string line : {"output: written", "model: m", "fixes: f.csv", "top: many",
                                 "exclude: !keep.c", "fail-on: top", "version: 2", "a: b: c"}) {
    write_project_file(".vulnlore.yaml", "# ours\n" + line);
    EXPECT_THAT(run_command("vulnlore scan", 2).err, HasSubstr(".vulnlore.yaml:2: ")) << line;
  }
  run_command("test ! -e written");
}

TEST_F(SettingsTest, CannotEmptyGate) {
  for (const std::string line : {"exclude: ['*']", "exclude: ['*.c']", "include: [absent/]"}) {
    write_project_file(".vulnlore.yaml", line);
    EXPECT_THAT(run_command("vulnlore scan --fail-on top:100", 2).err,
                HasSubstr("the gate has no code to check"))
        << line;
  }
}

TEST_F(SettingsTest, CannotEmptyBranchGateFromBase) {
  repository_.commit_files("Add settings", {{".vulnlore.yaml", "exclude: ['*']\n"}});
  write_project_file("new.c", getters_source);
  run_command("vulnlore scan --since HEAD --fail-on top:100", 2);
}

using EmptyGateTest = ProjectFixture;

TEST_F(EmptyGateTest, RejectsIgnoreFileThatHidesAllSource) {
  write_project_file(".gitignore", "net/\nsize.c\n");
  run_command("rm -rf .git && vulnlore scan --fail-on top:100", 2);
}

TEST_F(EmptyGateTest, RejectsGeneratedHeaderOnAllSource) {
  run_command("sed -i '1i // @generated' size.c net/parse.c && vulnlore scan --fail-on top:100", 2);
}

TEST_F(EmptyGateTest, PassesRepositoryWithoutSource) {
  run_command("git rm -qr net size.c && echo text > README && vulnlore scan --fail-on top:100");
}

}  // namespace
}  // namespace vulnlore::testing
