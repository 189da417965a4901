#pragma once

#include <optional>
#include <vector>

#include "analysis/metrics/metrics.hpp"
#include "analysis/metrics/ngrams.hpp"

namespace vulnlore::commands {

/// Selects the representations that a command computes for each function.
struct RepresentationSelection {
  bool metrics = false;
  bool ngrams = false;
};

/// A function's values in the selected representations.
struct RepresentationValues {
  std::optional<metrics::Metrics> metrics;
  std::optional<std::vector<metrics::NgramCount>> ngrams;
};

}  // namespace vulnlore::commands
