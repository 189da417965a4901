#pragma once

// Maps tagger probabilities and grammar features to the probability that a value is correct.

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advisory/extract/extraction.hpp"

namespace vulnlore::extract {

/// One logistic regression each for vendors, products and bounds. The default weights return the
/// tagger's probability unchanged.
struct Calibration {
  /// Element 0 is the bias.
  using Weights = std::array<float, 8>;
  std::array<Weights, 3> weights = {Weights{0, 1}, Weights{0, 1}, Weights{0, 1}};
};

/// Sets the confidence of each value in `extraction`.
void calibrate_confidences(Extraction& extraction, const Calibration& calibration);

struct LabeledExtraction {
  Extraction extraction;
  std::vector<record::Affected> recorded;
};

/// A value is labeled correct if `recorded` contains it. Throws if a group has under 30 values.
Calibration fit_calibration(std::span<const LabeledExtraction> examples);

std::string serialize_calibration(const Calibration& calibration);
/// Throws an Error without a file name if `json` is invalid.
Calibration parse_calibration(std::string_view json);

}  // namespace vulnlore::extract
