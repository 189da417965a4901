#include "ml/learners/dataset.hpp"

#include <algorithm>
#include <cmath>

namespace vulnlore::learners {

std::size_t Dataset::count_positives() const {
  return size() - std::ranges::count(targets.labels, 0);
}

Dataset select_rows(const Dataset& data, std::span<const std::uint32_t> rows) {
  Dataset selection{SparseMatrix(data.rows.get_column_count())};
  for (const auto row : rows) {
    selection.rows.add_row(data.rows.get_row(row));
    selection.targets.add_target(data.is_positive(row), data.targets.weights[row]);
  }
  return selection;
}

std::vector<std::uint32_t> count_nonzeros_by_column(const SparseMatrix& rows) {
  std::vector<std::uint32_t> counts(rows.get_column_count());
  for (const auto& entry : rows.get_entries()) ++counts[entry.column];
  return counts;
}

SparseMatrix transpose_matrix(const SparseMatrix& rows) {
  std::vector<std::size_t> ends = {0};
  for (const auto count : count_nonzeros_by_column(rows)) ends.push_back(ends.back() + count);
  std::vector<Entry> entries(ends.back());
  auto next = ends;
  for (std::uint32_t row = 0; row < rows.get_row_count(); ++row) {
    for (const auto& [column, value] : rows.get_row(row)) entries[next[column]++] = {row, value};
  }
  return {rows.get_row_count(), std::move(entries), std::move(ends)};
}

Moments compute_column_moments(const SparseMatrix& rows, std::span<const float> weights) {
  Moments moments{std::vector<double>(rows.get_column_count()),
                  std::vector<double>(rows.get_column_count())};
  double total = 0;
  for (std::size_t row = 0; row < rows.get_row_count(); ++row) {
    const double weight = weights[row];
    if (weight == 0) continue;
    total += weight;
    for (const auto& [column, value] : rows.get_row(row)) {
      moments.means[column] += weight * value;
      moments.variances[column] += weight * value * value;
    }
  }
  for (std::size_t column = 0; column < rows.get_column_count(); ++column) {
    const double mean = moments.means[column] /= total;
    moments.variances[column] = std::max(moments.variances[column] / total - mean * mean, 0.0);
  }
  return moments;
}

SparseMatrix scale_columns(const SparseMatrix& rows, std::span<const float> factors) {
  std::vector<Entry> entries(rows.get_entries().begin(), rows.get_entries().end());
  for (auto& [column, value] : entries) value *= factors[column];
  return {rows.get_column_count(),
          std::move(entries),
          {rows.get_row_offsets().begin(), rows.get_row_offsets().end()}};
}

std::vector<float> compute_unit_variance_factors(const SparseMatrix& rows) {
  constexpr double rounding_error = 1e-12;
  const auto [means, variances] =
      compute_column_moments(rows, std::vector<float>(rows.get_row_count(), 1));
  std::vector<float> factors;
  for (std::size_t column = 0; column < means.size(); ++column) {
    const bool has_variance = variances[column] > rounding_error * means[column] * means[column];
    factors.push_back(has_variance ? 1 / std::sqrt(variances[column]) : 1);
  }
  return factors;
}

std::vector<float> get_class_weights(const Targets& targets, bool positive) {
  auto weights = targets.weights;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if ((targets.labels[row] != 0) != positive) weights[row] = 0;
  }
  return weights;
}

}  // namespace vulnlore::learners
