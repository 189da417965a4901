#pragma once

// Builds classification trees by Gini impurity.

#include <cstddef>
#include <span>
#include <vector>

#include "ml/learners/binned.hpp"
#include "ml/learners/dataset.hpp"
#include "ml/learners/tree_ensemble.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::learners {

struct TreeOptions {
  /// The number of columns sampled per split. More are sampled if all are constant in the node.
  std::size_t columns_per_split = SIZE_MAX;
  std::size_t max_depth = SIZE_MAX;
  std::size_t min_rows_per_leaf = 1;
  bool random_thresholds = false;
};

/// Returns the nodes, root first. A node's value is its positive weight fraction minus 0.5.
/// Rows with zero `weights` are excluded.
std::vector<TreeNode> grow_tree(const Dataset& data, std::span<const BinnedColumn> columns,
                                std::span<const float> weights, const TreeOptions& options,
                                stats::Random& random);

}  // namespace vulnlore::learners
