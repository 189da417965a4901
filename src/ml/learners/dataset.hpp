#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ml/learners/matrix.hpp"

namespace vulnlore::learners {

/// Labeled rows. A row contains each column at most once and no explicit zeros.
struct Dataset {
  SparseMatrix rows;
  Targets targets;

  [[nodiscard]] std::size_t size() const { return rows.get_row_count(); }
  [[nodiscard]] bool is_positive(std::size_t row) const { return targets.labels[row] != 0; }
  [[nodiscard]] std::size_t count_positives() const;
};

Dataset select_rows(const Dataset& data, std::span<const std::uint32_t> rows);

/// In the result, `Entry::column` is a row index of `rows`.
SparseMatrix transpose_matrix(const SparseMatrix& rows);

std::vector<std::uint32_t> count_nonzeros_by_column(const SparseMatrix& rows);

struct Moments {
  std::vector<double> means;
  std::vector<double> variances;
};

/// Returns each column's mean and variance, weighted by the row `weights`.
Moments compute_column_moments(const SparseMatrix& rows, std::span<const float> weights);

/// Multiplies column i by `factors[i]`.
SparseMatrix scale_columns(const SparseMatrix& rows, std::span<const float> factors);

/// Returns the factors that scale each column to unit variance; 1 for a constant column.
std::vector<float> compute_unit_variance_factors(const SparseMatrix& rows);

/// Returns the row weights of `targets`, with zero for rows of the other class.
std::vector<float> get_class_weights(const Targets& targets, bool positive);

}  // namespace vulnlore::learners
