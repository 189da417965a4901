#include "advisory/check/sources.hpp"
#include "advisory/extract/annotated_text.hpp"
#include "advisory/version/notation.hpp"
#include "support/helpers.hpp"

namespace vulnlore::check {
namespace {

using record::Affected;
using enum Verdict;
using ::testing::ElementsAre;

Affected make_product(const std::string& name, std::string_view ranges) {
  return {"", name, version::parse_ranges(ranges).value_or(std::vector<version::Range>())};
}

std::vector<Verdict> compute_verdicts(std::string_view description,
                                      const std::vector<Affected>& record) {
  std::vector<Verdict> verdicts;
  for (const auto& finding :
       compare_products(extract::extract_from_markup(description), record, description))
    verdicts.push_back(finding.verdict);
  return verdicts;
}

TEST(RecordCheckTest, ReportsNoDisagreementForInferredRange) {
  auto record = make_product("Gate", "< 1.4");
  record.inferred = true;
  EXPECT_THAT(compute_verdicts("«Gate» before 1.4", {record}), ElementsAre(agreement));
  EXPECT_THAT(compute_verdicts("«Gate» from 1.1 before 1.4", {record}), ElementsAre(inconclusive));
}

TEST(RecordCheckTest, ClassifiesRangeDifferences) {
  const std::vector<std::tuple<std::string, std::string, Verdict>> cases = {
      {"before 1.4", "< v1.4.0", agreement},
      {"before 1.4", ">= 1.1, < 1.4", agreement},
      {"through 1.2", "1.0, 1.1, 1.2", agreement},
      {"1.0, 1.1 and 1.2", ">= 1.0, <= 1.2", agreement},
      {"up to 1.4. Fixed in 1.6", "< 1.6", agreement},
      {"2.x", ">= 2.0, <= 2.*", agreement},
      {"before 1.4.2 and 2.0.7", "< 1.4.2, >= 2.0.0, < 2.0.7", agreement},
      {"before 1.4", "<= 1.4", overclaim},
      {"from 1.1 before 1.4", "< 1.4", overclaim},
      {"before 1.4.2 and 2.0.7", "< 2.0.7", overclaim},
      {"through 1.4", "< 1.4", underclaim},
      {"through 1.4", "1.4", underclaim},
      {"before 1.4.2 and 2.0.7", "< 1.4.2", underclaim},
      {"before 1.4", "", inconclusive},
      {"through 3.1.32", "< 3.1.33", agreement},
      {"before 3.2.0", "<= 3.1.32", agreement},
      {"through 3.1.32", "< 3.1.40", inconclusive},
      {"6.4 all versions", ">= 6.4.0, <= 6.4.2", agreement},
      {"before 5.1.1", "< Gate-5.1.1", agreement},
      {"before 5.1.1", "< Relay 2.0", inconclusive},
      {"8u311", "1.8.0-update311", inconclusive},
      {"through 2019 Update 8", "<= 2019.8", inconclusive},
      {"2.0.5, 3.1 and earlier", "<= 3.1", agreement},
      {"before 1.4 (°2.2 in the Pro edition)", "< 1.4, >= 2, < 2.2", inconclusive},
      {"before 16.7.2 and 17.1", "< 16.7, < 17.1", conflict},
      {"is fixed in 1.4", "1.4", conflict},
      {"from 1.1 before 1.4", ">= 1.2, < 1.5", conflict},
      {"before commit 9f3ab12", "< 1.4", inconclusive},
      {"has a flaw", "< 1.4", inconclusive},
  };
  for (const auto& [description, record, verdict] : cases) {
    EXPECT_THAT(compute_verdicts("«Gate» " + description, {make_product("gate", record)}),
                ElementsAre(verdict))
        << description << " against " << record;
  }
}

TEST(RecordCheckTest, DetectsSwappedRangesAndMissingProduct) {
  const auto* description = "«Gate» before 1.4 and «Relay» before 3.0";
  EXPECT_THAT(compute_verdicts(description,
                               {make_product("Gate", "< 3.0"), make_product("Relay", "< 1.4")}),
              ElementsAre(overclaim, underclaim));
  EXPECT_THAT(compute_verdicts(description, {make_product("Gate", "< 1.4")}),
              ElementsAre(agreement, underclaim));
}

TEST(RecordCheckTest, IsInconclusiveForUnmatchedNamesOrMissingData) {
  EXPECT_THAT(compute_verdicts("«Gate» before 1.4", {make_product("Relay", "< 2")}),
              ElementsAre(inconclusive, inconclusive));
  EXPECT_THAT(compute_verdicts("«Gate» before 1.4", {}), ElementsAre(inconclusive));
  EXPECT_THAT(compute_verdicts("«Gate» before 1.4", {{.product = "Gate", .incomplete = true}}),
              ElementsAre(inconclusive));
  EXPECT_THAT(
      compute_verdicts("«Gate» before 1.4", {make_product("example.org/acme/gate", "< 1.4")}),
      ElementsAre(agreement));
}

TEST(SourceComparerTest, ComparesRecordsThatShareAnAlias) {
  SourceComparer sources;
  sources.add_advisory({.id = "CVE-2020-0001"}, extract::extract_from_markup("«Gate» before 1.4"));
  sources.add_advisory(
      {.id = "GHSA-1", .aliases = {"CVE-2020-0001"}, .affected = {make_product("gate", "< 1.5")}},
      {});
  sources.add_advisory({.id = "CVE-2020-0001", .state = record::State::rejected}, {});
  sources.add_advisory({.id = "CVE-2020-0002", .affected = {make_product("gate", "< 9")}}, {});
  const auto findings = sources.compare_records();
  ASSERT_EQ(findings.size(), 2);
  EXPECT_EQ(findings[0].record->id, "GHSA-1");
  EXPECT_EQ(findings[0].finding.verdict, overclaim);
  EXPECT_EQ(findings[1].finding.verdict, conflict);
}

TEST(RecordCheckTest, ComparesUpstreamVersionOfDistributionPackage) {
  const auto check_fixed = [](version::Scheme scheme, const std::string& fixed) {
    return compute_verdicts("«Gate» before 1.5.1", {{"", "gate", {{.fixed = fixed}}, scheme}})
        .at(0);
  };
  EXPECT_EQ(check_fixed(version::Scheme::alpine, "1.5.1-r0"), agreement);
  EXPECT_EQ(check_fixed(version::Scheme::debian, "1:1.5.1+dfsg-1"), agreement);
  EXPECT_EQ(check_fixed(version::Scheme::debian, "1.4.0-2+deb12u1"), inconclusive);
  EXPECT_EQ(check_fixed(version::Scheme::alpine, "1.4.0"), underclaim);
}

TEST(RecordCheckTest, ComparesEachGoModuleWithItsMajorVersion) {
  const auto make_module = [](const std::string& path, std::string_view ranges) {
    auto product = make_product(path, ranges);
    product.ecosystem = "go";
    return product;
  };
  const auto* description = "«Gate» before 1.4.2 and 2.0.7";
  const auto first = make_module("example.org/gate", "< 1.4.2");
  EXPECT_THAT(compute_verdicts(description, {first, make_module("example.org/gate/v2", "< 2.0.7")}),
              ElementsAre(agreement, agreement));
  EXPECT_THAT(compute_verdicts(description, {first, make_module("example.org/gate/v2", "< 2.0.5")}),
              ElementsAre(agreement, underclaim));
}

TEST(RecordCheckTest, AcceptsDifferentDivisionOfOneProduct) {
  EXPECT_THAT(compute_verdicts("«Gate» 13.2 before 13.2.4 and 14.1 before 14.1.9",
                               {make_product("Gate 13", "< 13.2.4, >= 13.2"),
                                make_product("Gate 14", "< 14.1.9, >= 14.1")}),
              ElementsAre(agreement, inconclusive));
}

TEST(RecordCheckTest, MatchesPackageName) {
  auto record = make_product("Acme Linux 9", "< 1.4");
  record.package = "gate";
  EXPECT_THAT(compute_verdicts("«Gate» before 1.4", {record}), ElementsAre(agreement));
}

TEST(SourceComparerTest, ComparesPackagesWithinOneEcosystem) {
  auto npm = make_product("gate", "< 1.4");
  npm.ecosystem = "npm";
  auto pypi = make_product("gate", "< 7");
  pypi.ecosystem = "pypi";
  SourceComparer sources;
  sources.add_advisory({.id = "CVE-2020-0001", .affected = {npm, pypi}}, {});
  sources.add_advisory({.id = "CVE-2020-0001", .affected = {pypi}}, {});
  const auto findings = sources.compare_records();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].finding.verdict, agreement);
}

TEST(SourceComparerTest, IgnoresWithdrawnAlias) {
  SourceComparer sources;
  sources.add_advisory({.id = "CVE-2020-0001"}, {});
  sources.add_advisory(
      {.id = "GHSA-1", .aliases = {"CVE-2020-0001"}, .state = record::State::withdrawn}, {});
  EXPECT_THAT(sources.compare_records(), ::testing::IsEmpty());
}

}  // namespace
}  // namespace vulnlore::check
