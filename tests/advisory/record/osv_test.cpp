#include <fmt/ranges.h>

#include <algorithm>

#include "advisory/record/feed_helpers.hpp"

namespace vulnlore::record {
namespace {

using ::testing::ElementsAre;

/// Expects `ranges` for every permutation of `events`.
void expect_osv_ranges(std::vector<std::string> events, const std::string& ranges) {
  std::ranges::sort(events);
  do {
    const auto list = fmt::format("[{{{}}}]", fmt::join(events, "}, {"));
    EXPECT_EQ(parse_and_format_ranges(
                  R"({"id": "x_1", "modified": "", "affected": [{"package": {"name": "Gate"},
                "ranges": [{"type": "ECOSYSTEM", "events": )" +
                  list + "}]}]}"),
              ranges)
        << list;
  } while (std::ranges::next_permutation(events).found);
}

TEST(OsvTest, RemovesDuplicatesAndCoveredVersions) {
  const std::string record = R"({"id": "x_1", "modified": "", "aliases": ["B", "A", "B"],
    "affected": [{"package": {"name": "Gate"}, "versions": ["0.5", "2", "4", "6", "7", "6"], "ranges": [
      {"type": "ECOSYSTEM", "events": [{"introduced": "7"}]},
      {"type": "ECOSYSTEM", "events": [{"introduced": "2"}, {"fixed": "3"}]},
      {"type": "ECOSYSTEM", "events": [{"introduced": "1"}, {"fixed": "6"}]}]}]})";
  EXPECT_THAT(read_single_advisory("a.json", record).aliases, ElementsAre("B", "A"));
  EXPECT_EQ(parse_and_format_ranges(record), "[>= 7][>= 2, < 3][>= 1, < 6][= 0.5][= 6]");
}

TEST(OsvTest, IgnoresEventOrder) {
  expect_osv_ranges(
      {R"("introduced": "1")", R"("fixed": "2")", R"("introduced": "2")", R"("fixed": "3")"},
      "[>= 1, < 2][>= 2, < 3]");
  expect_osv_ranges({R"("introduced": "1")", R"("last_affected": "1")"}, "[>= 1, <= 1]");
  // Distributions use this pair for a release that was never affected.
  expect_osv_ranges({R"("introduced": "0")", R"("fixed": "0")"}, "[< 0]");
}

TEST(OsvTest, AppliesHighestLimit) {
  expect_osv_ranges(
      {R"("introduced": "1")", R"("limit": "2")", R"("limit": "3")", R"("introduced": "4")"},
      "[>= 1, < 3]");
  expect_osv_ranges({R"("introduced": "1")", R"("limit": "2")", R"("limit": "*")"}, "[>= 1]");
}

TEST(OsvTest, ReadsYamlVersionsAsStrings) {
  const auto advisory = read_single_advisory("no-extension", R"(id: PYSEC-0000-1
modified: 2020-01-01T00:00:00Z
withdrawn: 2020-01-01T00:00:00Z
aliases: [CVE-2020-0003]
details: A flaw
affected:
- package: {name: gate, ecosystem: PyPI}
  ranges:
  - {type: ECOSYSTEM, events: [introduced: 0, introduced: 1.10, fixed: 1.20, fixed: 1.9]}
  versions: [1.0, 3.0]
)");
  EXPECT_EQ(advisory.state, State::withdrawn);
  EXPECT_EQ(find_cve_id(advisory), "CVE-2020-0003");
  EXPECT_EQ(format_affected(advisory.affected.at(0)), "|gate: [< 1.9][>= 1.10, < 1.20][= 3.0]");
}

TEST(OsvTest, KeepsFixedVersionInAnyEcosystem) {
  for (const auto* ecosystem : {"Alpine:v3.19", "Pub", "Unheard Of"}) {
    const auto* introduced = *ecosystem == 'A' ? "2.0.0-r3" : "2.0.0-nullsafety.1";
    const auto* fixed = *ecosystem == 'A' ? "2.0.0_p1-r0" : "2.0.0";
    const auto record = fmt::format(R"({{"id": "x_1", "modified": "", "affected": [{{
      "package": {{"name": "Gate", "ecosystem": "{}"}}, "ranges": [{{"type": "ECOSYSTEM",
      "events": [{{"introduced": "{}"}}, {{"fixed": "{}"}}]}}]}}]}})",
                                    ecosystem, introduced, fixed);
    EXPECT_EQ(parse_and_format_ranges(record), fmt::format("[>= {}, < {}]", introduced, fixed));
  }
}

TEST(OsvTest, SeparatesPackagesOfDifferentEcosystems) {
  const auto affected =
      read_single_advisory("a.json", R"({"id": "x_1", "modified": "", "affected": [
    {"package": {"name": "gate", "ecosystem": "npm"}, "versions": ["1"]},
    {"package": {"name": "gate", "ecosystem": "PyPI"}, "versions": ["7"]}]})")
          .affected;
  ASSERT_EQ(affected.size(), 2);
  EXPECT_EQ(format_affected(affected[1]), "|gate: [= 7]");
}

}  // namespace
}  // namespace vulnlore::record
