#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

TEST(UsageTest, PrintsVersion) {
  const auto outcome = ScratchDirectory().run_vulnlore({"--version"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, ::testing::MatchesRegex("vulnlore [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(UsageTest, RejectsUnknownCommandWithStatusTwo) {
  const auto outcome = ScratchDirectory().run_vulnlore({"sacn"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("sacn"));
}

}  // namespace
}  // namespace vulnlore::testing
