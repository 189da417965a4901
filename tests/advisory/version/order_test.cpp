#include "advisory/version/order.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "support/helpers.hpp"

namespace vulnlore::version {
namespace {

using testing::find_reference_path;

char get_comparison_symbol(std::string_view left, std::string_view right, Scheme scheme) {
  const auto order = compare(left, right, scheme);
  if (order == 0) return '=';
  return order < 0 ? '<' : '>';
}

void expect_ascending(Scheme scheme, const std::vector<std::string>& versions) {
  for (std::size_t i = 0; i < versions.size(); ++i) {
    for (std::size_t j = i + 1; j < versions.size(); ++j) {
      EXPECT_EQ(get_comparison_symbol(versions[i], versions[j], scheme), '<')
          << versions[i] << " " << versions[j];
    }
  }
}

TEST(VersionOrderTest, AppliesSchemeSpecificRules) {
  expect_ascending(Scheme::generic, {"0.9", "1.0-dev", "1.0a1", "1.0 beta 2", "1.0-rc1", "v1",
                                     "1.0a", "1.0 update 2", "1.0 update 10", "1.0.1", "1.10"});
  expect_ascending(Scheme::semver, {"3.0.0-2", "3.0.0-10", "3.0.0-rc", "3.0.0-rc.1", "3.0.0"});
  expect_ascending(Scheme::maven,
                   {"3-m2", "3-rc1", "3-SNAPSHOT", "3.Final", "3-sp1", "3-1", "3.1"});
  expect_ascending(Scheme::pypi, {"3.dev1", "3a1", "3rc1", "3", "3+x", "3.post1", "1!0.1"});
  expect_ascending(Scheme::debian, {"3~rc1", "3", "3-1", "3a", "3+dfsg", "1:0.1"});
  expect_ascending(Scheme::rpm, {"3~rc1", "3", "3-1.el9", "3^git1", "3a", "3.1", "1:0.1"});
  expect_ascending(Scheme::rubygems, {"3.0.a", "3-1", "3.rc1", "3", "3.0.1"});
  expect_ascending(Scheme::nuget, {"3.0-alpha", "3.0-BETA", "3.0", "3.0.0.1"});
  expect_ascending(Scheme::packagist, {"3.0-dev", "3.0b1", "3.0RC1", "v3.0", "3.0.1", "3.0p1"});
  expect_ascending(Scheme::alpine,
                   {"3_rc1", "3", "3-r2", "3-r10", "3_git1", "3_p1-r0", "3a", "3.1"});
  expect_ascending(Scheme::pub, {"3.0.0-nullsafety.1", "3.0.0", "3.0.0+2", "3.0.0+10", "3.0.1"});
}

TEST(VersionOrderTest, GenericSchemeIgnoresFormatting) {
  for (const auto* spelling : {"v2.4", "V.2.4.0", "version 2.04", "2_4", "2.4.0.Final"}) {
    EXPECT_EQ(get_comparison_symbol(spelling, "2.4", Scheme::generic), '=') << spelling;
  }
}

TEST(VersionOrderTest, MapsEcosystemNamesToSchemes) {
  EXPECT_EQ(get_scheme("Debian:12"), Scheme::debian);
  EXPECT_EQ(get_scheme("PyPI"), Scheme::pypi);
  EXPECT_EQ(get_scheme("custom"), Scheme::generic);
}

RC_GTEST_PROP(VersionOrderTest, IsConsistentOnArbitraryText, ()) {
  const auto text = rc::gen::resize(
      8, rc::gen::container<std::string>(rc::gen::elementOf(std::string("0019..-+~^:!abrcv "))));
  const auto a = *text;
  const auto b = *text;
  const auto c = *text;
  for (int number = 0; number <= static_cast<int>(Scheme::pub); ++number) {
    const auto scheme = static_cast<Scheme>(number);
    RC_ASSERT(std::is_eq(compare(a, a, scheme)));
    RC_ASSERT(std::is_lt(compare(a, b, scheme)) == std::is_gt(compare(b, a, scheme)));
  }
  if (compare(a, b) <= 0 && compare(b, c) <= 0) RC_ASSERT(std::is_lteq(compare(a, c)));
}

TEST(VersionOrderTest, PassesOsvTestSuite) {
  const auto directory = find_reference_path("data/versions/osv_semantic");
  if (!directory) GTEST_SKIP() << "no reference data";
  std::size_t case_count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*directory)) {
    const auto file = entry.path().filename().string();
    const auto name = file.substr(0, file.find('-'));
    const auto scheme = get_scheme(name == "redhat" ? "rpm" : name);
    if (scheme == Scheme::generic) continue;
    std::ifstream lines(entry.path());
    for (std::string line; std::getline(lines, line);) {
      if (line.empty() || line.starts_with("//") || line.starts_with('#')) continue;
      const auto words = split_text(line, ' ');
      EXPECT_EQ(get_comparison_symbol(words.at(0), words.at(2), scheme), words[1][0])
          << file << ": " << line;
      ++case_count;
    }
  }
  EXPECT_GT(case_count, 40000);
}

TEST(VersionOrderTest, PassesVersTestSuite) {
  const auto directory = find_reference_path("data/versions/vers");
  if (!directory) GTEST_SKIP() << "no reference data";
  for (const std::string name : {"maven", "nuget"}) {
    const auto file =
        nlohmann::json::parse(std::ifstream(*directory / (name + "_version_cmp_test.json")));
    for (const auto& test : file.at("tests")) {
      const auto& expected = test["expected_output"];
      const std::vector<std::string> pair =
          expected.is_array() ? expected : test["input"]["versions"];
      const char sign = get_comparison_symbol(pair[0], pair[1], get_scheme(name));
      EXPECT_TRUE(expected.is_array() ? sign == '<' : (sign == '=') == expected) << test["input"];
    }
  }
}

}  // namespace
}  // namespace vulnlore::version
