#include "advisory/record/writers.hpp"

#include <nlohmann/json.hpp>

#include "advisory/record/feed_helpers.hpp"

namespace vulnlore::record {
namespace {

using testing::HasSubstr;

TEST(AdvisoryWriterTest, WritesOsvTimeInUtc) {
  for (const auto* time : {"2020-01-02T03:04:05.678", "2020-01-02T03:04:05Z",
                           "2020-01-02T03:04:05+00:00", "2020-01-01T21:34:05.6-05:30"}) {
    EXPECT_THAT(format_osv({.id = "A", .modified = time}), HasSubstr("2020-01-02T03:04:05Z"))
        << time;
  }
  const std::string zero_time = "0001-01-01T00:00:00Z";
  EXPECT_THAT(format_osv({.id = "A", .modified = zero_time}), HasSubstr(zero_time));
}

TEST(AdvisoryWriterTest, TruncatesCve5DescriptionByCodePoints) {
  std::string text;
  for (int i = 0; i < 4096; ++i) text += "é";
  EXPECT_THAT(format_cve5({.description = text}), HasSubstr(text));
  EXPECT_THAT(format_cve5({.description = text + 'e'}), HasSubstr('"' + text.substr(6) + "...\""));
}

TEST(AdvisoryWriterTest, RoundTripsOsvAndCve5) {
  const Advisory advisory{
      .id = "CVE-2020-0005",
      .description = "A flaw",
      .affected = {{"Acme",
                    "Gate",
                    {{.fixed = "1.2"}, {"2", "", "2.4"}, {.introduced = "9"}, {.exact = "3"}}}}};
  for (const auto& line : {format_osv(advisory), format_cve5(advisory)}) {
    const auto reparsed = read_single_advisory("a.json", line);
    EXPECT_EQ(reparsed.id, advisory.id);
    EXPECT_EQ(format_affected(reparsed.affected.at(0)), format_affected(advisory.affected[0]))
        << line;
  }
}

TEST(AdvisoryWriterTest, OmitsUnknownFields) {
  const Advisory advisory{.id = "draft", .affected = {{.product = "Gate"}}};
  const auto osv = nlohmann::json::parse(format_osv(advisory));
  EXPECT_EQ(osv["id"], "x_draft");
  EXPECT_EQ(osv["affected"].dump(), R"([{"database_specific":{"product":"Gate"}}])");
  EXPECT_THAT(format_cve5(advisory),
              HasSubstr(R"({"vendor":"n/a","product":"Gate","defaultStatus":"unknown"})"));
}

TEST(AdvisoryWriterTest, WritesNoCommitAsOsvVersion) {
  const Advisory advisory{
      .affected = {{"", "Gate", {{.fixed = "abcdef12"}, {.exact = "1234567a"}}}}};
  EXPECT_EQ(
      nlohmann::json::parse(format_osv(advisory))["affected"][0].dump(),
      R"({"database_specific":{"commit_ranges":["< abcdef12","= 1234567a"],"product":"Gate"}})");
}

TEST(AdvisoryWriterTest, WritesOsvGitRangeForLinkedFix) {
  const Fix fix{"https://example.org/gate", "abcdef12" + std::string(32, '0')};
  const Advisory advisory{
      .id = "A", .fixes = {fix}, .affected = {{"", "Gate", {{.fixed = "abcdef12"}}}}};
  EXPECT_THAT(read_single_advisory("a.json", format_osv(advisory)).fixes,
              ::testing::ElementsAre(fix));
}

TEST(AdvisoryWriterTest, RoundTripsExclusiveStartInCve5) {
  const Advisory advisory{.affected = {{"", "Gate", {{"1.0", "2.0", "", "", true}}}}};
  EXPECT_EQ(parse_and_format_ranges(format_cve5(advisory)), "[> 1.0, < 2.0]");
}

TEST(AdvisoryWriterTest, RejectsNoCveForWithdrawnAlias) {
  const auto record = nlohmann::json::parse(
      format_cve5({.id = "GHSA-1", .aliases = {"CVE-2020-0001"}, .state = State::withdrawn}));
  EXPECT_EQ(record["cveMetadata"]["cveId"], "CVE-0000-0000");
  EXPECT_EQ(record["containers"]["cna"]["x_sourceId"], "GHSA-1");
}

}  // namespace
}  // namespace vulnlore::record
