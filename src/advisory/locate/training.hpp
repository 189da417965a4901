#pragma once

#include <span>
#include <vector>

#include "advisory/locate/examples.hpp"
#include "advisory/locate/weights.hpp"

namespace vulnlore::locate {

struct TrainedLocator {
  /// `weights.term_weights` is not set.
  LocatorModel weights;
  std::size_t project_count = 0;
  std::size_t advisory_count = 0;
  /// Cross-validated means over projects. Ranks are estimated from the sampled rows.
  double top_one_rate = 0;
  double top_ten_rate = 0;
};

/// Throws Error if fewer projects have fixes than there are folds.
TrainedLocator train_locator(std::span<const LocatorExample> examples);

}  // namespace vulnlore::locate
