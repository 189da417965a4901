#include "ml/learners/model.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace vulnlore::learners {
namespace {

constexpr std::size_t rows_per_task = 512;

void score_rows(const Scorer& scorer, const SparseMatrix& rows, std::size_t first,
                std::span<float> margins) {
  scorer(rows, first, margins);
}

void score_rows(const LinearModel& model, const SparseMatrix& rows, std::size_t first,
                std::span<float> margins) {
  for (auto& margin : margins) margin = model.compute_margin(rows.get_row(first++));
}

/// Traverses all trees together, one level at a time, so that their memory loads overlap.
void score_rows(const TreeEnsemble& trees, const SparseMatrix& rows, std::size_t first,
                std::span<float> margins) {
  std::vector<float> dense(rows.get_column_count());
  std::vector<std::uint32_t> node_indices;
  const auto* const nodes = trees.nodes.data();
  const auto* const values = dense.data();
  for (auto& margin : margins) {
    const auto row = rows.get_row(first++);
    for (const auto& [column, value] : row) dense[column] = value;
    node_indices = trees.roots;
    double sum = 0;
    for (std::span<std::uint32_t> active = node_indices; !active.empty();) {
      auto* next_active = active.data();
      for (const auto node_index : active) {
        const auto& node = nodes[node_index];
        if (node.left == 0) [[unlikely]] {
          sum += node.value;
        } else {
          *next_active++ =
              node.left + static_cast<std::uint32_t>(values[node.column] > node.threshold);
        }
      }
      active = {active.data(), next_active};
    }
    margin = sum;
    for (const auto& entry : row) dense[entry.column] = 0;
  }
}

}  // namespace

Scorer make_row_scorer(std::function<double(std::span<const Entry>)> margin) {
  return [margin = std::move(margin)](const SparseMatrix& rows, std::size_t first,
                                      std::span<float> margins) {
    for (auto& result : margins) result = margin(rows.get_row(first++));
  };
}

std::vector<float> compute_margins(const Model& model, const SparseMatrix& rows) {
  std::vector<float> margins(rows.get_row_count());
  run_in_parallel((margins.size() + rows_per_task - 1) / rows_per_task, [&](std::size_t task) {
    const auto first = task * rows_per_task;
    const auto part =
        std::span(margins).subspan(first, std::min(rows_per_task, margins.size() - first));
    std::visit([&](const auto& typed_model) { score_rows(typed_model, rows, first, part); }, model);
  });
  return margins;
}

}  // namespace vulnlore::learners
