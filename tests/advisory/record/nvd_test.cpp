#include "advisory/record/feed_helpers.hpp"

namespace vulnlore::record {
namespace {

TEST(NvdTest, FallsBackToAssignerProducts) {
  const std::string record = R"({"id": "CVE-2020-0002", "descriptions": [], "affected": [
    {"affectedData": [{"product": "Gate", "versions": [{"version": "< 2", "status": "affected"}]}]}],
    "configurations": [{"nodes": [{"cpeMatch": [{"vulnerable": true, "criteria": "cpe:2.3:a:a:Gate:1"}]}],
      "negate": )";
  EXPECT_EQ(parse_and_format_ranges(record + "false}]}"), "[= 1]");
  EXPECT_EQ(parse_and_format_ranges(record + "true}]}"), "[< 2]");
}

TEST(NvdTest, SkipsNonVulnerablePlatforms) {
  const auto advisory =
      read_single_advisory("a.json", R"({"format": "NVD_CVE", "vulnerabilities": [{"cve": {
    "id": "CVE-2020-0002", "vulnStatus": "Rejected", "descriptions": [],
    "configurations": [{"nodes": [{"cpeMatch": [
      {"vulnerable": true, "criteria": "cpe:2.3:a:acme:a\\:b:*:*", "versionEndIncluding": "2"},
      {"vulnerable": true, "criteria": "cpe:2.3:a:acme:a\\:b:3:rc1"},
      {"vulnerable": false, "criteria": "cpe:2.3:o:other:system:9:*"}]}]}]}}], "after": {"a": []}})");
  EXPECT_EQ(advisory.state, State::rejected);
  ASSERT_EQ(advisory.affected.size(), 1);
  EXPECT_EQ(format_affected(advisory.affected[0]), "acme|a:b: [<= 2][= 3-rc1]");
}

}  // namespace
}  // namespace vulnlore::record
