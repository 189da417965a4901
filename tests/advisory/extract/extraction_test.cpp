#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "advisory/extract/annotated_text.hpp"
#include "advisory/extract/evidence.hpp"
#include "base/text.hpp"
#include "support/helpers.hpp"
#include "support/phrasings.hpp"

namespace vulnlore::extract {
namespace {

using ::testing::ElementsAre;

std::string format_extraction(const Extraction& extraction) {
  std::string text;
  for (auto& product : convert_to_affected(extraction)) {
    text += (text.empty() ? "" : " | ") + product.product + ": ";
    for (const auto& range : product.ranges)
      text += version::format_range(range) + (&range == &product.ranges.back() ? "" : "; ");
    if (product.ranges.empty()) text += "unknown";
  }
  return text;
}

TEST(ExtractionGrammarTest, ParsesEveryPhrasingFromCues) {
  const auto phrasings = testing::load_phrasings();
  ASSERT_GT(phrasings.size(), 70);
  for (const auto& phrasing : phrasings)
    EXPECT_EQ(format_extraction(extract_from_markup(phrasing.marked)), phrasing.expected)
        << phrasing.text;
}

TEST(ExtractionGrammarTest, FlagsInferredBounds) {
  const auto claims =
      extract_from_markup("«Gate» since 1.2. Fixed in 1.4.2 and 2.0.7.").products.at(0).claims;
  ASSERT_EQ(claims.size(), 2);
  EXPECT_FALSE(claims[0].introduced.inferred);
  EXPECT_TRUE(claims[1].introduced.inferred);
}

TEST(ExtractionGrammarTest, LimitsRangeToBranchWithoutIntroduced) {
  const auto claim =
      extract_from_markup("«Gate» before 1.4.2 and 2.0.7.").products.at(0).claims.at(1);
  EXPECT_FALSE(claim.introduced);
  EXPECT_EQ(claim.branch.text, "2");
  EXPECT_FALSE(version::contains(claim.get_range(), "1.4.2"));
}

TEST(ExtractionGrammarTest, KeepsFixAsAlternativeEnd) {
  const auto claim =
      extract_from_markup("«Gate» up to 1.4. Fixed in 1.6.").products.at(0).claims.at(0);
  EXPECT_EQ(claim.last_affected.text, "1.4");
  EXPECT_EQ(claim.alternative_end.text, "1.6");
}

TEST(ExtractionGrammarTest, ExtractsVersionsWithoutProduct) {
  EXPECT_EQ(format_extraction(extract_from_markup("Versions before 1.4 leak keys.")), ": < 1.4");
  EXPECT_EQ(format_extraction(extract_from_markup("")), "");
}

TEST(ExtractionGrammarTest, ReportsExceededLimits) {
  std::string text = "«Gate» 0.1";
  for (int i = 1; i < 1200; ++i) text += ", " + std::to_string(i) + ".1";
  EXPECT_THAT(extract_from_markup(text).skip_reason, testing::HasSubstr("first 1,000"));

  const auto make_product_list = [](int product_count, int version_count) {
    std::string listed = "«Gate»";
    for (int i = 1; i < product_count; ++i) listed += ", «Model" + std::to_string(i) + "x»";
    for (int i = 0; i < version_count; ++i)
      listed += (i == 0 ? " " : ", ") + std::to_string(i) + ".1";
    return listed;
  };
  EXPECT_EQ(extract_from_markup(make_product_list(100, 100)).skip_reason, "");
  EXPECT_THAT(extract_from_markup(make_product_list(101, 100)).skip_reason,
              testing::HasSubstr("first 10,000 pairs"));
  EXPECT_EQ(extract_from_markup(make_product_list(2000, 0)).skip_reason, "");
  EXPECT_THAT(extract_from_markup(make_product_list(2001, 0)).skip_reason,
              testing::HasSubstr("2,000th name"));
}

TEST(EvidenceTest, QuotesOnOneLineWithCodePointOffsets) {
  const std::string rest =
      " before\nv1.4 allows remote attackers to run any code that they like, and more, as root.";
  const auto product = extract_from_markup("Él «Gate»" + rest).products.at(0);
  const auto text = "Él Gate" + rest;
  EXPECT_THAT(
      quote_evidence(text, collect_evidence(product)),
      ElementsAre("Él ", "Gate", " before v", "1.4", " allows remote attackers to run any …"));
  EXPECT_EQ(convert_to_code_points(text, product.name.bytes), (Span{3, 7}));
}

RC_GTEST_PROP(ExtractionGrammarTest, ExtractsOnlySubstringsOfRandomInput, ()) {
  const auto words = split_text(
      "«Gate»|«Relay»|‹Acme›|1.0|v2.3.1|2.x|4|before|through|to|from|and|,|;|.|(|)|earlier|later|"
      "fixed in|"
      "not affected|except|all versions|of|update 3|between|including|upgrade|-|\n|é",
      '|');
  std::string marked;
  for (const auto word :
       *rc::gen::container<std::vector<std::string_view>>(rc::gen::elementOf(words))) {
    marked.append(word).append(" ");
  }
  auto text = marked;
  for (const std::string mark : {"«", "»", "‹", "›"}) {
    for (auto offset = text.find(mark); offset != std::string::npos; offset = text.find(mark))
      text.erase(offset, mark.size());
  }
  for (const auto& product : extract_from_markup(marked).products) {
    for (const auto& claim : product.claims) {
      RC_ASSERT(claim.get_range() != version::Range{});
      for (const auto* bound : claim.get_bounds()) {
        const auto source = text.substr(bound->bytes.begin, bound->bytes.end - bound->bytes.begin);
        if (*bound && !bound->inferred) RC_ASSERT(source == bound->text);
      }
    }
    RC_ASSERT(quote_evidence(text, collect_evidence(product)).size() % 2 == 1U);
  }
}

TEST(ExtractionGrammarTest, IgnoresLogLines) {
  EXPECT_EQ(format_extraction(extract_from_markup(
                "«Gate» before 1.4 crashes:\n[  12.345678] «Board» 2.17 loaded\n"
                "Hardware name: «Board» 3.1\n  #0 0x4c in parse 5.6\nIt is fixed in 1.4.")),
            "Gate: < 1.4");
}

TEST(ExtractionGrammarTest, IgnoresCommitMessageOfKernelAdvisory) {
  EXPECT_EQ(format_extraction(extract_from_markup(
                "In the «Linux kernel», the following vulnerability has been resolved:\n\n"
                "«ath12k»: fix a leak, seen on 6.8.0")),
            "Linux kernel: unknown");
}

TEST(ExtractionGrammarTest, ReportsNoComponentAsProduct) {
  EXPECT_EQ(format_extraction(extract_from_markup("In «Audio HAL», there is a possible crash.")),
            "");
  EXPECT_EQ(format_extraction(extract_from_markup("The «camera» driver leaks memory.")), "");
}

TEST(EvidenceTest, RefersToOriginalHtml) {
  const std::string text = "<p>A&nbsp;flaw in <b>«Gate»</b> &lt; 1.4</p>";
  const auto claim = extract_from_markup(text).products.at(0).claims.at(0);
  EXPECT_EQ(claim.fixed.bytes.begin, text.find("1.4") - std::string_view("«»").size());
}

}  // namespace
}  // namespace vulnlore::extract
