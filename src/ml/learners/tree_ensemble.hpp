#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vulnlore::learners {

struct TreeNode {
  /// The child for values at or below `threshold`; the other child is `left + 1`. 0 in a leaf.
  std::uint32_t left = 0;
  std::uint32_t column = 0;
  float threshold = 0;
  /// A leaf's output. In an internal node, the mean output over its training rows.
  float value = 0;
};

/// An additive ensemble: the prediction is the sum of the trees' outputs.
struct TreeEnsemble {
  std::vector<TreeNode> nodes;
  std::vector<std::uint32_t> roots;

  /// Adds each split's change in node value along the paths of `row` to the split column's entry in
  /// `contributions`. The contributions and the root values sum to the prediction.
  void add_contributions(std::span<const float> row, std::span<float> contributions) const;

  /// Checks that every path terminates and reads only columns below `column_count`. Call it after
  /// loading.
  [[nodiscard]] bool is_valid(std::size_t column_count) const;

  void fields(auto& io) { io(nodes, roots); }
};

}  // namespace vulnlore::learners
