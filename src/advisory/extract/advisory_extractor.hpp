#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advisory/extract/calibration.hpp"
#include "ml/tagger/tagger.hpp"

namespace vulnlore::extract {

/// The name of the calibration file in the tagger's model directory.
constexpr std::string_view calibration_file = "vulnlore_calibration.json";

/// Extracts products and version ranges from descriptions with a tagger followed by the grammar.
class AdvisoryExtractor {
 public:
  /// Throws unless the tagger was trained on advisories.
  explicit AdvisoryExtractor(const std::string& directory_or_bundled = "bundled");

  /// Runs in parallel, so pass many `texts` per call.
  [[nodiscard]] std::vector<Extraction> extract_all(std::span<const std::string_view> texts) const;

  /// If false, confidences are the tagger's uncalibrated probabilities.
  [[nodiscard]] bool is_calibrated() const;

 private:
  tagger::Tagger tagger_;
  /// Maps the tagger's label index to a Tag.
  std::vector<Tag> kinds_;
  Calibration calibration_;
};

/// Returns the words of `description` as the tagger's input.
tagger::Words get_description_words(const Document& description);

}  // namespace vulnlore::extract
