#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "advisory/extract/extraction.hpp"

namespace vulnlore::extract {

/// Estimates the probability that `extraction` needs a correction.
float compute_uncertainty(const Extraction& extraction);

struct LabelingCandidate {
  std::string_view description;
  float uncertainty = 0;
};

/// Returns the indices of the `count` best `candidates` to label, best first. Uncertainty is
/// discounted by the word overlap with selected candidates, since one correction covers both.
std::vector<std::size_t> select_for_labeling(std::span<const LabelingCandidate> candidates,
                                             std::size_t count);

}  // namespace vulnlore::extract
