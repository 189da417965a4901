#include "ml/learners/tree_ensemble.hpp"

#include <algorithm>
#include <cmath>

namespace vulnlore::learners {
namespace {

std::uint32_t get_child_index(const TreeNode& node, std::span<const float> row) {
  return node.left + static_cast<std::uint32_t>(row[node.column] > node.threshold);
}

}  // namespace

void TreeEnsemble::add_contributions(std::span<const float> row,
                                     std::span<float> contributions) const {
  for (auto index : roots) {
    while (nodes[index].left != 0) {
      const auto& parent = nodes[index];
      index = get_child_index(parent, row);
      contributions[parent.column] += nodes[index].value - parent.value;
    }
  }
}

bool TreeEnsemble::is_valid(std::size_t column_count) const {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const auto& node = nodes[index];
    const bool has_valid_children =
        node.left > index && node.left < nodes.size() - 1 && node.column < column_count;
    if ((node.left != 0 && !has_valid_children) || !std::isfinite(node.value)) return false;
  }
  return roots.size() <= nodes.size() &&
         std::ranges::all_of(roots, [&](std::uint32_t root) { return root < nodes.size(); });
}

}  // namespace vulnlore::learners
