#include "advisory/extract/annotated_text.hpp"
#include "advisory/extract/projection.hpp"
#include "advisory/extract/suggestion.hpp"
#include "support/helpers.hpp"

namespace vulnlore::extract {
namespace {

using record::Affected;

/// Formats each word whose label is not `outside` as "word/T", where T is the tag's initial.
std::string format_projected_labels(std::string_view text, const std::vector<Affected>& affected) {
  const auto document = parse_document(text);
  const auto labels = project_labels(document, affected);
  if (!labels) return "nothing";
  std::string marked;
  for (std::size_t i = 0; i < labels->size(); ++i) {
    const auto label = (*labels)[i];
    if (label == Tag::outside) continue;
    marked.append(document.get_text({i, i + 1})).append("/") +=
        label ? tag_names.at(static_cast<std::size_t>(*label))[0] : '?';
    marked += ' ';
  }
  return marked;
}

TEST(LabelProjectionTest, MatchesNameAndVersionVariants) {
  EXPECT_EQ(format_projected_labels("Acme(R) Gate-Keeper v2.x before 2.4 on PHP 7.4",
                                    {{"Acme Systems, Inc.", "gate_keeper", {{"2.0", "2.4.0"}}}}),
            "Acme/V Gate-Keeper/P v2.x/I 2.4/F ");
}

TEST(LabelProjectionTest, SplitsVendorFromProduct) {
  EXPECT_EQ(format_projected_labels("Acme Gate Plugin 1.2",
                                    {{"Acme", "Acme Gate Plugin", {{.exact = "1.2"}}}}),
            "Acme/V Gate/P 1.2/E ");
}

TEST(LabelProjectionTest, PrefersCueRoleOverRecord) {
  EXPECT_EQ(format_projected_labels("Gate below 1.2", {{"", "Gate", {{.last_affected = "1.2"}}}}),
            "Gate/P 1.2/F ");
}

TEST(LabelProjectionTest, MasksAmbiguousWords) {
  EXPECT_EQ(format_projected_labels("Gate opens the gate in 1.2b",
                                    {{"", "Gate", {{.exact = "1.2-beta"}}}}),
            "Gate/P gate/? 1.2b/? ");
  EXPECT_EQ(format_projected_labels("A flaw in 1.2", {{"", "Gate", {{.exact = "1.2"}}}}),
            "nothing");
}

TEST(ExtractionCalibrationTest, FitsEmpiricalAccuracy) {
  std::vector<LabeledExtraction> examples;
  examples.reserve(200);
  for (int i = 0; i < 200; ++i) {
    examples.push_back(
        {extract_from_markup("‹Acme› «Gate» before 1.2"),
         {{i % 2 == 0 ? "Acme" : "Other", "Gate", {{.fixed = i % 4 == 0 ? "9" : "1.2"}}}}});
  }
  auto extraction = examples[0].extraction;
  calibrate_confidences(extraction,
                        parse_calibration(serialize_calibration(fit_calibration(examples))));
  EXPECT_NEAR(extraction.products[0].vendor.confidence, 0.5, 0.02);
  EXPECT_NEAR(extraction.products[0].claims[0].fixed.confidence, 0.75, 0.02);
}

TEST(ExtractionCalibrationTest, IncludesProductConfidenceInRangeConfidence) {
  auto extraction = extract_from_markup("«Gate» before 1.2");
  const Calibration::Weights one_half{};
  calibrate_confidences(extraction, {{one_half, one_half, one_half}});
  EXPECT_FLOAT_EQ(extraction.products.at(0).claims.at(0).get_confidence(), 0.25F);
}

TEST(ExtractionCalibrationTest, RejectsTooFewExamples) {
  const std::vector<LabeledExtraction> examples = {{extract_from_markup("«Gate» before 1.2"), {}}};
  EXPECT_THAT(testing::get_error_message([&] { fit_calibration(examples); }),
              testing::HasSubstr("too few"));
}

TEST(ExtractionCalibrationTest, RejectsNewerFormat) {
  EXPECT_THAT(testing::get_error_message([] { parse_calibration(R"({"version": 2})"); }),
              testing::HasSubstr("needs a later vulnlore"));
}

TEST(LabelingSelectionTest, SelectsUncertainDissimilarCandidates) {
  const std::vector<LabelingCandidate> candidates = {
      {"an easy one", 0.1F},
      {"a flaw was found in the thing called A", 0.9F},
      {"a flaw was found in the thing called B", 0.8F},
      {"quite another wording", 0.5F}};
  EXPECT_THAT(select_for_labeling(candidates, 2), ::testing::ElementsAre(1, 3));
  EXPECT_THAT(select_for_labeling(candidates, 9), ::testing::UnorderedElementsAre(0, 1, 2, 3));
}

}  // namespace
}  // namespace vulnlore::extract
