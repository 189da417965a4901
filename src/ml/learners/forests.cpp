#include "ml/learners/forests.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "ml/learners/model.hpp"

namespace vulnlore::learners {
namespace {

void append_tree(TreeEnsemble& ensemble, std::span<const TreeNode> tree) {
  const std::uint32_t root = ensemble.nodes.size();
  ensemble.roots.push_back(root);
  for (auto node : tree) {
    if (node.left != 0) node.left += root;
    ensemble.nodes.push_back(node);
  }
}

}  // namespace

TreeEnsemble fit_forest(const Dataset& data, const ForestOptions& options, std::uint64_t seed) {
  const auto columns = bin_columns(data.rows);
  TreeEnsemble ensemble;
  run_in_parallel_ordered(options.tree_count, [&](std::size_t index) -> std::function<void()> {
    stats::Random random(seed, index);
    auto weights = data.targets.weights;
    if (options.bootstrap) {
      std::ranges::fill(weights, 0);
      for (std::size_t i = 0; i < data.size(); ++i) {
        const auto row = random.draw_index(data.size());
        weights[row] += data.targets.weights[row];
      }
    }
    return [&, tree = grow_tree(data, columns, weights, options.growth, random)] {
      append_tree(ensemble, tree);
    };
  });
  return ensemble;
}

TreeEnsemble fit_adaboost(const Dataset& data, const AdaBoostOptions& options, std::uint64_t seed) {
  const auto columns = bin_columns(data.rows);
  stats::Random random(seed);
  auto weights = data.targets.weights;
  TreeEnsemble ensemble;
  while (ensemble.roots.size() < options.tree_count) {
    auto tree = grow_tree(data, columns, weights, options.growth, random);
    const auto votes = compute_margins(TreeEnsemble{tree, {0}}, data.rows);
    const auto is_misclassified = [&](std::size_t row) {
      return (votes[row] > 0) != data.is_positive(row);
    };
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double error = 0;
    for (std::size_t row = 0; row < data.size(); ++row) {
      if (is_misclassified(row)) error += weights[row] / total;
    }
    if (error >= 0.5) break;
    const double tree_weight =
        error > 0 ? options.learning_rate * std::log((1 - error) / error) : 1;
    for (auto& node : tree) node.value = node.value > 0 ? tree_weight : -tree_weight;
    append_tree(ensemble, tree);
    if (error == 0) break;
    for (std::size_t row = 0; row < data.size(); ++row) {
      weights[row] *= (is_misclassified(row) ? 1 : std::exp(-tree_weight)) / total;
    }
  }
  return ensemble;
}

}  // namespace vulnlore::learners
