#pragma once

#include <cstdint>

#include "ml/learners/tree_builder.hpp"

namespace vulnlore::learners {

struct ForestOptions {
  std::size_t tree_count = 100;
  /// Fits each tree on its own sample of rows, drawn with replacement.
  bool bootstrap = true;
  TreeOptions growth;
};

/// Fits a random forest, extra trees or a single decision tree, on all threads.
TreeEnsemble fit_forest(const Dataset& data, const ForestOptions& options, std::uint64_t seed);

struct AdaBoostOptions {
  std::size_t tree_count = 50;
  double learning_rate = 1;
  TreeOptions growth = {.max_depth = 1};
};

/// Discrete AdaBoost (SAMME).
TreeEnsemble fit_adaboost(const Dataset& data, const AdaBoostOptions& options, std::uint64_t seed);

}  // namespace vulnlore::learners
