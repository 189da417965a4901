#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "advisory/locate/signals.hpp"

namespace vulnlore::locate {

/// A linear model that scores each change and the hypothesis that the fix is absent. A softmax
/// converts the scores to probabilities.
struct LocatorModel {
  /// Weights in the order of get_signal_names().
  std::vector<float> signals;
  TermWeights term_weights;
  /// Platt scaling from the log-odds of a change's softmax probability to the log-odds that it is a
  /// fix.
  float slope = 1;
  float offset = 0;

  [[nodiscard]] double compute_confidence(double probability) const;
};

double compute_score(std::span<const float> row, std::span<const float> weights);
double compute_log_odds(double probability);

std::string serialize_locator_model(const LocatorModel& weights);
/// Loads the bundled model if `file` is empty.
LocatorModel load_locator_model(const std::filesystem::path& file);

}  // namespace vulnlore::locate
