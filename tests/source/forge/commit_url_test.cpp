#include "source/forge/commit_url.hpp"

#include <gtest/gtest.h>

#include <utility>
#include <vector>

namespace vulnlore::forge {
namespace {

TEST(CommitUrlTest, ParsesRepositoryAndCommitOfEachForge) {
  const std::string repository = "https://example.org/acme/gate";
  for (const auto* tail :
       {"/commit/abcdef12", "/commit/abcdef12?p=1", "/-/commit/abcdef12?view=inline",
        "/pull/7/commits/ABCDEF12.patch", "/+/abcdef12%5E%21", ".git/commit/?id=abcdef12",
        "/commit?id=abcdef12&h=main", "/commit/?h=stable-1&id=abcdef12",
        "/commit/src/a.c?id=abcdef12", "/-/commits/abcdef12", ".git/patch/?id=abcdef12",
        ".git/diff/src/a.c?h=main&amp;id=abcdef12", ".git/commitdiff/abcdef12",
        ".git/patch/abcdef12", ".git?a=commit;h=abcdef12",
        "/-/merge_requests/7/diffs?commit_id=abcdef12#note_1",
        "/merge_requests/7/diffs?commit_id=abcdef12", "/pulls/7/commits/abcdef12",
        "/pull-requests/7/commits/abcdef12"}) {
    const auto fix = parse_commit_url(repository + tail).value_or(CommitReference{});
    EXPECT_EQ(fix.repository, repository) << tail;
    EXPECT_EQ(fix.commit, "abcdef12") << tail;
  }
}

TEST(CommitUrlTest, IgnoresOtherPages) {
  for (const std::string path :
       {"/bug?id=12345678", "/commits/master", "/patch/?id=12345678", "/patch/abcdef12",
        "/diff/?id=abcdef12&id2=12abcdef", "/-/merge_requests/7/diffs", "/tree/?id=abcdef12",
        "/login?next=/commit/abcdef12", ""}) {
    EXPECT_FALSE(parse_commit_url("https://example.org/acme/gate" + path)) << path;
  }
}

TEST(CommitUrlTest, ParsesGitwebAndLegacyKernelUrls) {
  const std::string kernel = "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux";
  for (const auto& [link, repository] : std::vector<std::pair<std::string, std::string>>{
           {"https://example.org/gitweb/?p=gate.git;a=commitdiff;h=", "https://example.org/gate"},
           {"https://example.org/git/gitweb.cgi?p=gate.git%3Ba=commit%3Bh=",
            "https://example.org/git/gate"},
           {"https://git.kernel.org/?p=linux/kernel/git/stable/linux.git&a=commit&h=", kernel},
           {"https://git.kernel.org/cgit/linux/kernel/git/stable/linux.git/commit/?id=", kernel},
           {"https://example.org/?a=commit;p=acme%2Fgate.git;h=", "https://example.org/acme/gate"},
           {"https://git.kernel.org/linus/", kernel}}) {
    EXPECT_EQ(parse_commit_url(link + "abcdef12"), (CommitReference{repository, "abcdef12"}))
        << link;
  }
  EXPECT_FALSE(parse_commit_url("https://example.org/?p=gate.git;a=blob;f=a.c;h=abcdef12"));
}

}  // namespace
}  // namespace vulnlore::forge
