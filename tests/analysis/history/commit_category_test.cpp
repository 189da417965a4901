#include "analysis/history/commit_category.hpp"

#include <gtest/gtest.h>

namespace vulnlore::history {
namespace {

TEST(CommitCategoryTest, ReturnsHighestMatchingCategory) {
  for (const auto* message : {"Fix CVE-2020-1", "avoid an out-of-bounds read", "Fix use after free",
                              "Found by OSS-Fuzz", "Prevent SQL injection", "fixHeapOverflow"}) {
    EXPECT_EQ(classify_commit_message(message), CommitCategory::security_fix) << message;
  }
  for (const auto* message : {"Fix a crash", "Validate the length", "NULL pointer on close"}) {
    EXPECT_EQ(classify_commit_message(message), CommitCategory::hardening) << message;
  }
}

TEST(CommitCategoryTest, IgnoresPartialWordsAndPhrases) {
  for (const auto* message :
       {"Use dependency injection", "Add a prefix to the source", "Free the list", ""}) {
    EXPECT_EQ(classify_commit_message(message), CommitCategory::other) << message;
  }
}

}  // namespace
}  // namespace vulnlore::history
