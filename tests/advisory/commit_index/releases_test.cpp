#include "advisory/commit_index/releases.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "advisory/commit_index/project.hpp"
#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::commit_index {
namespace {

using Tags = std::vector<std::string>;

TEST(TagVersionTest, ParsesCommonTagFormats) {
  for (const auto& [tag, version] :
       std::map<std::string, std::string>{{"v1.2.3", "1.2.3"},
                                          {"STRUTS_2_3_14", "2.3.14"},
                                          {"struts2-parent-2.3.14", "2.3.14"},
                                          {"rel/commons-compress-1.18", "1.18"},
                                          {"@scope/ui5@4.1.0", "4.1.0"},
                                          {"Release-v4-0-6", "4.0.6"},
                                          {"r1rv56", "1.56"},
                                          {"libssh2-1.9.0", "1.9.0"},
                                          {"lcms2.8", "2.8"},
                                          {"FILE5_18", "5.18"},
                                          {"V_7_4_P1", "7.4.p.1"},
                                          {"v2.0.0-rc1", "2.0.0.rc.1"},
                                          {"before-the-move", ""}}) {
    EXPECT_EQ(parse_tag_version(tag), version) << tag;
  }
}

RC_GTEST_PROP(TagVersionTest, PreservesNumbersForAnyPrefixAndSeparator, ()) {
  const auto number = rc::gen::inRange(0, 200);
  const std::array numbers = {*number, *number, *number};
  const auto prefix = *rc::gen::element<std::string>("", "v", "V_", "log4x-", "release/", "a2/b-");
  const auto separator = *rc::gen::element('.', '_', '-');
  RC_ASSERT(parse_tag_version(fmt::format("{0}{2}{1}{3}{1}{4}", prefix, separator, numbers[0],
                                          numbers[1], numbers[2])) ==
            fmt::format("{}.{}.{}", numbers[0], numbers[1], numbers[2]));
}

/// Two release lines: 2.x has the fix, and the maintenance branch 1.1 has its cherry-pick.
class ReleaseIndexTest : public ::testing::Test {
 protected:
  ReleaseIndexTest() {
    create_release("LARK_1_0");
    create_release("LARK_1_1");
    repository_.run_git("branch old");
    create_release("LARK_2_0");
    fix_ = repository_.commit_files("Check the length",
                                    {{"a.c", "int f(int n) {\n  return n > 0;\n}\n"}});
    create_release("LARK_2_1_RC1");
    create_release("LARK_2_1");
    create_release("LARK_2_2");
    repository_.run_git("checkout -q old");
    repository_.run_git("cherry-pick " + fix_);
    cherry_pick_ = repository_.run_git("rev-parse HEAD");
    create_release("LARK_1_1_1");
    repository_.run_git("checkout -q -");
  }

  void create_release(const std::string& tag) {
    repository_.commit_files("Release " + tag, {{"VERSION", tag}});
    repository_.run_git("tag " + tag);
  }

  testing::ScratchDirectory scratch_;
  testing::GitRepository repository_{scratch_, "lark"};
  storage::Cache no_cache_{false};
  std::string fix_;
  std::string cherry_pick_;
};

TEST_F(ReleaseIndexTest, FindsFirstReleaseOfCherryPickInEachLine) {
  const IndexedProject project(repository_.get_path(), no_cache_);
  const auto& index = project.index;
  const auto& group = index.get_changes()[index.get_change(
      index.find_position(git::ObjectId::from_hex(cherry_pick_)).value_or(0))];
  ASSERT_EQ(group.size(), 2);
  EXPECT_EQ(index.get_commits()[group.front()].id.to_hex(), fix_);
  Tags tags;
  for (const auto* release : project.releases.find_first_containing(group)) {
    tags.push_back(release->tag);
  }
  EXPECT_EQ(tags, (Tags{"LARK_1_1_1", "LARK_2_1"}));
}

TEST_F(ReleaseIndexTest, IgnoresComponentTagsAndBuildNumbers) {
  repository_.run_git("tag doc-2.1 LARK_1_0");
  repository_.run_git("tag build-31 LARK_1_0");
  repository_.run_git("tag LARK_3_0_alpha");
  const IndexedProject project(repository_.get_path(), no_cache_);
  EXPECT_EQ(project.releases.find_exact("2.1")->tag, "LARK_2_1");
  EXPECT_EQ(project.releases.find_exact("3.1"), nullptr);
  EXPECT_FALSE(project.releases.find_exact("3.0alpha")->is_pre_release);
}

TEST_F(ReleaseIndexTest, SkipsPreReleasesAndLaterMaintenanceReleases) {
  const IndexedProject project(repository_.get_path(), no_cache_);
  const auto& releases = project.releases;
  EXPECT_EQ(releases.find_exact("2.1.0")->tag, "LARK_2_1");
  EXPECT_EQ(releases.find_previous(*releases.find_exact("2.1"))->tag, "LARK_2_0");
  EXPECT_EQ(releases.find_previous(*releases.find_exact("2.0"))->tag, "LARK_1_1");
  EXPECT_EQ(releases.find_next(*releases.find_exact("2.0"))->tag, "LARK_2_1");
  EXPECT_EQ(releases.find_exact("1.5"), nullptr);
  EXPECT_EQ(releases.find_last_below("1.5")->tag, "LARK_1_1_1");
  EXPECT_EQ(releases.find_first_above("1.5"), nullptr);
}

}  // namespace
}  // namespace vulnlore::commit_index
