#pragma once

#include <cstdint>
#include <vector>

#include "ml/learners/matrix.hpp"
#include "ml/learners/tree_ensemble.hpp"

namespace vulnlore::learners {

struct BoostingOptions {
  int tree_count = 100;
  double learning_rate = 0.1;
  int leaf_count = 31;
  /// -1 means unlimited.
  int max_depth = -1;
  int min_rows_per_leaf = 20;
  double l2 = 0;
  double column_fraction = 1;
  double row_fraction = 1;
  /// Draws each split threshold at random, which regularizes the model.
  bool random_thresholds = false;
  /// Empty, or one value per column: 1 for a non-decreasing output, -1 for a non-increasing output.
  std::vector<int> monotone_constraints;
  std::uint64_t seed = 0;
};

/// Fits gradient-boosted trees that predict log odds, with LightGBM on one thread.
TreeEnsemble fit_boosted_trees(const SparseMatrix& rows, const Targets& targets,
                               const BoostingOptions& options);

}  // namespace vulnlore::learners
