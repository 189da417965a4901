#include "advisory/version/range.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "advisory/version/notation.hpp"
#include "support/helpers.hpp"

namespace vulnlore::version {
namespace {

std::string parse_and_format(std::string_view text) {
  const auto ranges = parse_ranges(text);
  if (!ranges) return "nothing";
  std::string formatted;
  for (const auto& range : *ranges) formatted += "[" + format_range(range) + "]";
  return formatted;
}

bool contains_version(const std::vector<Range>& ranges, const std::string& version,
                      Scheme scheme = Scheme::generic) {
  return std::ranges::any_of(ranges, [&](auto& range) { return contains(range, version, scheme); });
}

TEST(VersionRangeTest, ExcludesFixedAndIncludesLastAffected) {
  EXPECT_FALSE(contains({.introduced = "2.7", .fixed = "2.7.10"}, "2.7.10"));
  EXPECT_TRUE(contains({.introduced = "2.7", .fixed = "2.7.10"}, "2.7.0"));
  EXPECT_TRUE(contains({.last_affected = "2.7.10"}, "v2.7.10"));
}

TEST(VersionRangeTest, ExpandsWildcardToBranch) {
  EXPECT_TRUE(contains({.exact = "2.7.x"}, "2.7.99"));
  EXPECT_FALSE(contains({.exact = "2.7.x"}, "2.70"));
  EXPECT_EQ(format_vers({{.exact = "2.9.x"}}), "vers:generic/>=2.9|<2.10");
}

TEST(RangeNotationTest, FormatsSortedDisjointVers) {
  EXPECT_EQ(format_vers({{.introduced = "2", .fixed = "2.4"},
                         {.exact = "2.1"},
                         {.last_affected = "v1.2"},
                         {.exact = "3 SP1"}}),
            "vers:generic/<=1.2|>=2|<2.4|3%20SP1");
  EXPECT_EQ(format_vers({{.introduced = "0"}}), "vers:generic/*");
  EXPECT_EQ(format_vers({}), "");
}

TEST(RangeNotationTest, ParsesVersionFields) {
  EXPECT_EQ(parse_and_format(">= 1.0, < 1.4"), "[>= 1.0, < 1.4]");
  EXPECT_EQ(parse_and_format(">=V9.3.0<V9.24.22"), "[>= V9.3.0, < V9.24.22]");
  EXPECT_EQ(parse_and_format("vers:all/<V3.0.1"), "[< V3.0.1]");
  EXPECT_EQ(parse_and_format("vers:all/*"), "[all versions]");
  EXPECT_EQ(parse_and_format("8.6.0-8.6.2, 9.1"), "[>= 8.6.0, <= 8.6.2][= 9.1]");
  EXPECT_EQ(parse_and_format("5.7.3 and prior"), "[<= 5.7.3]");
  EXPECT_EQ(parse_and_format("2.1 before 2.1 Patch 3"), "[>= 2.1, < 2.1 Patch 3]");
  EXPECT_EQ(parse_and_format("2024-10-05"), "[= 2024-10-05]");
  EXPECT_EQ(parse_and_format("< 1.4, >= 1.0"), "[>= 1.0, < 1.4]");
  EXPECT_EQ(parse_and_format("< 1.4, >= 2.0"), "[< 1.4][>= 2.0]");
  EXPECT_EQ(parse_and_format("vers:deb/1.2-3.1"), "[= 1.2-3.1]");
  EXPECT_EQ(parse_and_format("n/a"), "nothing");
  EXPECT_EQ(parse_and_format("See the notes of release 4 for details"), "nothing");
}

RC_GTEST_PROP(RangeNotationTest, VersRoundTripPreservesVersionSet, ()) {
  const auto generate_version = [] {
    return std::to_string(*rc::gen::inRange(1, 5)) + "." + std::to_string(*rc::gen::inRange(0, 4));
  };
  std::vector<Range> ranges = {{.exact = generate_version()}};
  for (int remaining_count = *rc::gen::inRange(0, 4); remaining_count > 0; --remaining_count) {
    auto& range = ranges.emplace_back(Range{.introduced = generate_version()});
    (*rc::gen::arbitrary<bool>() ? range.fixed : range.last_affected) = generate_version();
    range.is_start_exclusive = *rc::gen::arbitrary<bool>();
  }
  const auto probe = generate_version();
  RC_ASSERT(contains_version(*parse_ranges(format_vers(ranges)), probe) ==
            contains_version(ranges, probe));
}

TEST(RangeNotationTest, PassesVersContainmentSuite) {
  const auto directory = testing::find_reference_path("data/versions/vers");
  if (!directory) GTEST_SKIP() << "no reference data";
  for (const std::string name : {"npm", "pypi"}) {
    const auto file =
        nlohmann::json::parse(std::ifstream(*directory / (name + "_range_containment_test.json")));
    for (const auto& test : file.at("tests")) {
      const auto ranges = parse_ranges(test["input"]["vers"].get<std::string>());
      EXPECT_EQ(contains_version(ranges.value(), test["input"]["version"], get_scheme(name)),
                test["expected_output"].get<bool>())
          << test["input"];
    }
  }
}

TEST(RangeNotationTest, ParsesExclusiveConstraints) {
  EXPECT_EQ(parse_and_format("> 1.0, <= 1.4"), "[> 1.0, <= 1.4]");
  EXPECT_EQ(parse_and_format("vers:npm/>=1.0|!=1.2|<1.5"), "[>= 1.0, < 1.2][> 1.2, < 1.5]");
  EXPECT_EQ(parse_and_format("vers:npm/!=1.2"), "[< 1.2][> 1.2]");
  EXPECT_EQ(parse_and_format("vers:none/*"), "");
}

TEST(RangeNotationTest, FormatsExclusiveConstraints) {
  for (const auto* vers : {"vers:generic/>3.0", "vers:generic/>=1.0|!=1.2|<1.5"}) {
    EXPECT_EQ(format_vers(parse_ranges(vers).value()), vers);
  }
}

RC_GTEST_PROP(VersionRangeTest, SubtractsExactlyTheHoles, ()) {
  const auto generate_version = [] { return std::to_string(*rc::gen::inRange(1, 9)); };
  const auto generate_range = [&] {
    Range range{.introduced = generate_version(),
                .is_start_exclusive = *rc::gen::arbitrary<bool>()};
    (*rc::gen::arbitrary<bool>() ? range.fixed : range.last_affected) = generate_version();
    return range;
  };
  const auto range = generate_range();
  const auto holes = merge_ranges({generate_range(), generate_range()});
  const auto probe = generate_version();
  RC_ASSERT(contains_version(subtract_ranges(range, holes), probe) ==
            (contains(range, probe) && !contains_version(holes, probe)));
}

}  // namespace
}  // namespace vulnlore::version
