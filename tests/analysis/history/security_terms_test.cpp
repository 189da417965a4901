#include "analysis/history/security_terms.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace vulnlore::history {
namespace {

using ::testing::ElementsAre;

bool is_security_fix(std::string_view message, bool changes_c_code = false) {
  return match_security_terms(message).is_security_fix(changes_c_code);
}

TEST(SecurityTermsTest, MatchesAdvisoryIds) {
  for (const auto* message :
       {"Tidy\n\nCVE-2024-12345", "Merge pull request from GHSA-7fh5-64p2-3v2j",
        "See RUSTSEC-2021-0003", "Merge commit from fork"}) {
    EXPECT_TRUE(is_security_fix(message)) << message;
  }
}

TEST(SecurityTermsTest, MatchesTermsInAnyCaseAndSeparator) {
  for (const auto* message :
       {"Fix ReDoS", "ASan report", "Found by ClusterFuzz", "Avoid a DoS",
        "heap-buffer-overflow in read", "Two buffer overflows", "use_after_free"}) {
    EXPECT_TRUE(is_security_fix(message)) << message;
  }
}

TEST(SecurityTermsTest, IgnoresAmbiguousTerms) {
  for (const auto* message : {"Update terms of service", "Use dependency injection", "Build on DOS",
                              "Speed up tree traversal", "Rename xssFilter", "Add a CVE parser"}) {
    EXPECT_FALSE(is_security_fix(message, true)) << message;
  }
}

TEST(SecurityTermsTest, CountsBareOverflowOnlyInCAndOutsideLayout) {
  EXPECT_TRUE(is_security_fix("Fix an overflow", true));
  EXPECT_FALSE(is_security_fix("Fix an overflow", false));
  EXPECT_FALSE(is_security_fix("Fix text overflow in the menu", true));
}

TEST(SecurityTermsTest, ExcludesRevertButNotRevertedRevert) {
  EXPECT_FALSE(is_security_fix(R"(Revert "Fix XSS")"));
  EXPECT_TRUE(is_security_fix(R"(Revert "Revert "Fix XSS"")"));
}

TEST(SecurityTermsTest, ReturnsUnmatchedWordsWithoutTrailers) {
  const auto terms = match_security_terms("Fix SQL injection\n\nQuote it\nSigned-off-by: A <a@b>");
  EXPECT_THAT(terms.subject_words, ElementsAre("fix"));
  EXPECT_THAT(terms.body_words, ElementsAre("quote", "it"));
}

}  // namespace
}  // namespace vulnlore::history
