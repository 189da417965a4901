#include "corpus/mining/fix_list.hpp"

#include <fmt/format.h>

#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::mining {
namespace {

using vulnlore::testing::HasSubstr;
using vulnlore::testing::ScratchDirectory;
using Rows = std::vector<std::string>;

/// Returns the error messages for `text`, followed by each fix as "url commit advisory".
Rows parse_fix_rows(std::string_view text) {
  const ScratchDirectory scratch;
  Rows rows;
  const auto fixes = read_fix_list(scratch.write_file("fixes", text),
                                   [&](const Error& error) { rows.emplace_back(error.what()); });
  for (const auto& fix : fixes) {
    rows.push_back(fmt::format("{} {} {}", fix.origin ? fix.origin->get_url() : "-", fix.commit,
                               fix.metadata.advisory));
  }
  return rows;
}

TEST(RepositoryUrlTest, StripsPagePath) {
  for (const std::string host : {"github.com", "bitbucket.org", "codeberg.org"}) {
    EXPECT_EQ(forge::parse_repository_url("https://" + host + "/o/n/src/main").value().name, "o/n");
  }
  EXPECT_EQ(forge::parse_repository_url("https://gitlab.com/o/group/n/-/tree/main").value().name,
            "o/group/n");
}

TEST(FixListTest, ParsesEquivalentFormatsToSameFix) {
  for (const auto* text : {
           "repository,commit,advisory\no/n,abc1234,A-1\n",
           "\xEF\xBB\xBFOur fixes\r\n\r\nCVE ID;Repo;Commit SHA\r\n;;\r\n A-1 ;\"o/n\";ABC1234\r\n",
           "advisory\trepository\tcommit\nA-1\thttps://www.github.com/o/n.git/\tabc1234",
           "advisory,repository,commit\nA-1,git@github.com:o/n.git,abc1234",
           "advisory,repository,commit\nA-1,github.com/o/n,abc1234",
           "advisory,url\nA-1,https://github.com/o/n/commit/abc1234#diff-5",
           "advisory,project,commit\nA-1,n,http://github.com/o/n/pull/7/commits/abc1234.patch",
           R"({"repository": "o/n", "commit": "abc1234", "advisory": ["A-1"], "cwe": null})",
       }) {
    EXPECT_EQ(parse_fix_rows(text), Rows{"https://github.com/o/n abc1234 A-1"}) << text;
  }
}

TEST(FixListTest, ParsesUrlsWithoutHeader) {
  EXPECT_EQ(parse_fix_rows(
                "https://gitlab.com/a/b/c/-/commit/abc1234\n\nhttps://bitbucket.org/o/n/commits/"
                "abc1235\n"),
            (Rows{"https://gitlab.com/a/b/c abc1234 ", "https://bitbucket.org/o/n abc1235 "}));
}

TEST(FixListTest, ParsesGitwebUrlWithoutHeader) {
  EXPECT_EQ(parse_fix_rows("https://example.org/?p=o/n.git;a=commit;h=abc1234\n"),
            Rows{"https://example.org/o/n abc1234 "});
}

TEST(FixListTest, SkipsCommentsAndCodeFences) {
  EXPECT_EQ(parse_fix_rows("```\r# ours\rhttps://github.com/o/httpd/commit/abc1234\u00a0\r```"),
            Rows{"https://github.com/o/httpd abc1234 "});
}

TEST(FixListTest, RejectsRowThatExpandsBeyondSizeLimit) {
  std::string text = "advisory,commit\n" + std::string(2000, 'A') + ',';
  for (int i = 0; i < 600; ++i) text += "https://github.com/o/n/commit/abc1234";
  EXPECT_THAT(parse_fix_rows(text), ::testing::ElementsAre(HasSubstr("more than 1 MiB")));
}

TEST(FixListTest, ReportsInvalidRowsAndContinues) {
  const auto rows = parse_fix_rows(
      "repository,commit\no/n,1.23E+39\nhttps://example.org/../x,abc1234\no/n,abc1234,extra\no/"
      "n,abc1234\n");
  ASSERT_EQ(rows.size(), 4);
  EXPECT_THAT(rows[0], HasSubstr("fixes:2: '1.23E+39' is neither a commit hash"));
  EXPECT_THAT(rows[1], HasSubstr("fixes:3: 'https://example.org/../x' is not a repository URL"));
  EXPECT_THAT(rows[2], HasSubstr("fixes:4: 3 fields, but the header has 2"));
  EXPECT_EQ(rows[3], "https://github.com/o/n abc1234 ");
}

}  // namespace
}  // namespace vulnlore::mining
