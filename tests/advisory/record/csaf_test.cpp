#include <nlohmann/json.hpp>

#include "advisory/record/feed_helpers.hpp"

namespace vulnlore::record {
namespace {

using ::testing::ElementsAre;

/// The product ids in `status` are Gate's versions, 1.0 to 2.5.
std::string parse_csaf_ranges(const std::string& status) {
  auto record = nlohmann::json::parse(R"({"document": {"tracking": {"id": "A-1"}},
    "product_tree": {"branches": [{"category": "product_name", "name": "Gate"}]},
    "vulnerabilities": [{"product_status": {)" +
                                      status + "}}]}");
  for (const auto* version : {"1.0", "1.4", "1.5", "2.0", "2.4", "2.5"}) {
    record["product_tree"]["branches"][0]["branches"].push_back(
        {{"category", "product_version"},
         {"name", version},
         {"product", {{"product_id", version}}}});
  }
  return parse_and_format_ranges(record.dump());
}

TEST(CsafTest, InfersRangesFromStatusLists) {
  EXPECT_EQ(parse_csaf_ranges(R"("fixed": ["2.5", "1.5"])"), "[< 1.5]?");
  EXPECT_EQ(parse_csaf_ranges(R"("first_affected": ["1.0", "2.0"], "first_fixed": ["1.5", "2.5"])"),
            "[>= 1.0, < 1.5][>= 2.0, < 2.5]?");
  EXPECT_EQ(parse_csaf_ranges(R"("last_affected": ["1.4", "2.4"])"), "[<= 1.4][= 2.4]?");
  EXPECT_EQ(parse_csaf_ranges(R"("known_affected": ["1.4"], "fixed": ["1.5"])"), "[= 1.4]");
}

TEST(CsafTest, SplitsPackageNameAndVersion) {
  EXPECT_EQ(parse_and_format_ranges(
                R"({"document": {"tracking": {"id": "A-1"}}, "product_tree": {"branches": [
    {"category": "architecture", "name": "x86_64", "branches": [{"category": "product_version",
      "product": {"product_id": "A", "name": "lib-Gate-0.17-65.el7.x86_64"}}]}]},
    "vulnerabilities": [{"product_status": {"fixed": ["A"]}}]})"),
            "[< 0.17-65.el7]?");
}

TEST(CsafTest, SelectsAffectedProducts) {
  const auto advisory =
      read_single_advisory("a.json", R"({"document": {"tracking": {"id": "ACME-1"},
      "notes": [{"category": "summary", "text": "A flaw"}]},
    "product_tree": {"branches": [{"category": "vendor", "name": "Acme", "branches": [
      {"category": "product_name", "name": "Gate", "branches": [
        {"category": "product_version_range", "name": "vers:all/<2", "product": {"product_id": "A"}},
        {"category": "product_version", "name": "2", "product": {"product_id": "B"}}]}]}]},
    "vulnerabilities": [{"cve": "CVE-2020-0004",
      "product_status": {"known_affected": ["A"], "fixed": ["B"]}}]})");
  EXPECT_EQ(advisory.id, "CVE-2020-0004");
  EXPECT_THAT(advisory.aliases, ElementsAre("ACME-1"));
  EXPECT_EQ(advisory.description, "A flaw");
  EXPECT_EQ(format_affected(advisory.affected.at(0)), "Acme|Gate: [< 2]");
}

TEST(CsafTest, GivesVulnerabilitiesOfOneDocumentDistinctIds) {
  const testing::ScratchDirectory scratch;
  const Feed feed(scratch.write_file("a.json", R"({"document": {"tracking": {"id": "A-1"}},
    "vulnerabilities": [{"cve": "CVE-2020-0001"}, {"cve": "CVE-2020-0002"}, {}]})"));
  EXPECT_THAT(feed.ids, ElementsAre("CVE-2020-0001", "CVE-2020-0002", "A-1#3"));
  for (const auto& advisory : feed.advisories) EXPECT_THAT(advisory.aliases, ElementsAre());
}

}  // namespace
}  // namespace vulnlore::record
