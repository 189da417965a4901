#include "advisory/record/feed_helpers.hpp"

namespace vulnlore::record {
namespace {

using ::testing::ElementsAre;

std::string parse_cve5_ranges(const std::string& versions,
                              const std::string& default_status = "unknown") {
  return parse_and_format_ranges(
      R"({"cveMetadata": {"cveId": "CVE-2020-0001"}, "containers": {"cna": {
    "affected": [{"product": "Gate", "defaultStatus": ")" +
      default_status + R"(", "versions": [)" + versions + "]}]}}}");
}

TEST(Cve5Test, ParsesRecordsConvertedFromCve4) {
  EXPECT_EQ(
      parse_cve5_ranges(R"({"version": "unspecified", "lessThan": "1.2", "status": "affected"},
                           {"version": "next of 1.3", "lessThan": "unspecified", "status": "affected"},
                           {"version": "unspecified", "lessThan": "1.4", "status": "affected"})"),
      "[< 1.2][> 1.3, < 1.4]");
  EXPECT_EQ(parse_cve5_ranges(R"({"version": "1.8.1", "lessThan": "1.8*", "status": "affected"},
                           {"version": "3.0", "lessThan": "Gate2*", "status": "affected"})"),
            "[>= 1.8.1, <= 1.8.*][>= 3.0]");
  EXPECT_EQ(
      parse_cve5_ranges(R"({"version": "1.0", "lessThan": "publication", "status": "affected"})"),
      "?");
}

TEST(Cve5Test, UsesFirstMatchingVersionEntry) {
  const std::string affected_entry =
      R"({"version": "1.0", "lessThan": "3.0", "status": "affected"})";
  const std::string patched = R"({"version": "1.4.2", "lessThan": "1.*", "status": "unaffected"})";
  EXPECT_EQ(parse_cve5_ranges(patched + ',' + affected_entry), "[>= 1.0, < 1.4.2][>= 2, < 3.0]");
  EXPECT_EQ(parse_cve5_ranges(affected_entry + ',' + patched), "[>= 1.0, < 3.0]");
  for (const std::string end : {"Gate*", "unspecified"}) {
    const auto placeholder_entry =
        R"({"version": "0.5", "status": "unaffected", "lessThan": ")" + end + "\"},";
    EXPECT_EQ(parse_cve5_ranges(placeholder_entry + affected_entry), "[>= 1.0, < 3.0]");
  }
}

TEST(Cve5Test, AppliesDefaultStatusToUnlistedVersions) {
  EXPECT_EQ(parse_cve5_ranges(R"({"version": "0", "lessThan": "1.0", "status": "unknown"},
                           {"version": "2.0", "lessThan": "3.0", "status": "affected",
                            "changes": [{"at": "2.5", "status": "unaffected"}]},
                           {"version": "4.0", "lessThan": "*", "status": "unaffected"})",
                              "affected"),
            "[>= 1.0, < 2.5][>= 3.0, < 4.0]");
}

TEST(Cve5Test, ParsesRpmReleaseAsPartOfVersion) {
  EXPECT_EQ(
      parse_cve5_ranges(R"({"version": "1.2-3.el8", "versionType": "rpm", "status": "affected"})"),
      "[= 1.2-3.el8]");
}

TEST(Cve5Test, ExtractsFixesFromGitChanges) {
  const auto advisory =
      read_single_advisory("a.json", R"({"cveMetadata": {"cveId": "CVE-2020-0001"},
    "containers": {"cna": {"affected": [{"product": "Gate", "repo": "https://example.org/gate",
      "versions": [{"version": "0", "lessThan": "*", "versionType": "git", "status": "affected",
        "changes": [{"at": "abcdef12", "status": "unaffected"}]}]}]}}})");
  EXPECT_THAT(advisory.fixes, ElementsAre(Fix{"https://example.org/gate", "abcdef12"}));
}

TEST(Cve5Test, AppliesChangesAndSeparatesCommits) {
  const auto advisory =
      read_single_advisory("a.json", R"({"cveMetadata": {"cveId": "CVE-2020-0001"},
    "containers": {"cna": {
      "descriptions": [{"lang": "de", "value": "Ein Fehler"}, {"lang": "en-US", "value": "A flaw"}],
      "problemTypes": [{"descriptions": [{"description": "CWE-79 Cross-site scripting"}]}],
      "references": [{"url": "https://example.org/acme/gate/pull/7/commits/ABCDEF12.patch"}],
      "affected": [{"vendor": "Acme", "product": "Gate", "repo": "https://example.org/gate.git",
        "versions": [
          {"version": "1.0", "lessThan": "2.*", "status": "affected", "changes": [
            {"at": "2.0", "status": "affected"}, {"at": "1.4", "status": "unaffected"}]},
          {"version": "3.1", "status": "unaffected"},
          {"version": ">= 4.0, < 4.2", "status": "affected"},
          {"version": "0", "lessThan": "1234567f", "versionType": "git", "status": "affected"}]}]}}})");
  EXPECT_EQ(advisory.description, "A flaw");
  EXPECT_THAT(advisory.cwes, ElementsAre("CWE-79"));
  EXPECT_EQ(format_affected(advisory.affected.at(0)),
            "Acme|Gate: [>= 1.0, < 1.4][>= 2.0, <= 2.*][>= 4.0, < 4.2]?");
  EXPECT_THAT(advisory.fixes, ElementsAre(Fix{"https://example.org/acme/gate", "abcdef12"},
                                          Fix{"https://example.org/gate", "1234567f"}));
}

TEST(CveIdTest, RejectsOverlongSequenceNumber) {
  EXPECT_EQ(find_cve_id({.id = "CVE-2020-" + std::string(20, '1')}), "");
}

TEST(Cve5Test, IgnoresLetterCaseOfKeywords) {
  EXPECT_EQ(parse_cve5_ranges(R"({"version": "1.0", "lessThan": "2.0", "status": "Affected ",
    "changes": [{"at": "1.5", "status": "UNAFFECTED"}]})"),
            "[>= 1.0, < 1.5]");
}

TEST(Cve5Test, MarksUndefinedStatusAsIncomplete) {
  EXPECT_EQ(parse_cve5_ranges(R"({"version": "1.0", "status": "vulnerable"})"), "?");
}

TEST(Cve5Test, SubtractsEarlierUnaffectedVersion) {
  EXPECT_EQ(parse_cve5_ranges(R"({"version": "1.2", "status": "unaffected"},
    {"version": "1.0", "lessThan": "2.0", "status": "affected"})"),
            "[>= 1.0, < 1.2][> 1.2, < 2.0]");
}

TEST(Cve5Test, ExtractsFixFromGitRangeThatStartsUnaffected) {
  const auto advisory =
      read_single_advisory("a.json", R"({"cveMetadata": {"cveId": "CVE-2020-0001"},
    "containers": {"cna": {"affected": [{"product": "Gate", "versions": [
      {"version": "0", "lessThan": "*", "versionType": "git", "status": "unaffected",
       "repo": "https://example.org/gate", "changes": [
         {"at": "1234567a", "status": "affected"}, {"at": "abcdef12", "status": "unaffected"}]}]}]}}})");
  EXPECT_THAT(advisory.fixes, ElementsAre(Fix{"https://example.org/gate", "abcdef12"}));
}

TEST(Cve5Test, ReadsPackageUrlAndName) {
  const auto affected =
      read_single_advisory("a.json", R"({"cveMetadata": {"cveId": "CVE-2020-0001"},
    "containers": {"cna": {"affected": [{"packageURL": "pkg:npm/%40acme/gate"},
      {"product": "Gate", "packageName": "acme-gate", "packageURL": "pkg:gem/acme-gate"}]}}})")
          .affected;
  ASSERT_EQ(affected.size(), 2);
  EXPECT_EQ(affected[0].product, "@acme/gate");
  EXPECT_EQ(affected[1].package, "acme-gate");
  EXPECT_EQ(affected[1].ecosystem, "rubygems");
  EXPECT_EQ(affected[1].scheme, version::Scheme::rubygems);
}

TEST(Cve5Test, FallsBackToCpeApplicability) {
  EXPECT_EQ(parse_and_format_ranges(R"({"cveMetadata": {"cveId": "CVE-2020-0001"}, "containers": {
    "cna": {"affected": [{"product": "Gate"}], "cpeApplicability": [{"nodes": [{"cpeMatch": [
      {"vulnerable": true, "criteria": "cpe:2.3:a:acme:Gate:*", "versionStartExcluding": "1",
       "versionEndExcluding": "2"}]}]}]}}})"),
            "[> 1, < 2]");
}

}  // namespace
}  // namespace vulnlore::record
