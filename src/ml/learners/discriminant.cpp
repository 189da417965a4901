#include "ml/learners/discriminant.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "ml/learners/naive_bayes.hpp"

namespace vulnlore::learners {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The most frequently nonzero columns, renumbered consecutively.
class ColumnSelection {
 public:
  ColumnSelection(const SparseMatrix& rows, std::size_t max_column_count)
      : new_indices_(rows.get_column_count(), excluded) {
    const auto counts = count_nonzeros_by_column(rows);
    std::vector<std::uint32_t> order(counts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](auto column) { return counts[column]; });
    order.resize(std::min(max_column_count, order.size()));
    std::ranges::sort(order);
    for (const auto column : order) new_indices_[column] = size_++;
  }

  [[nodiscard]] Eigen::Index size() const { return size_; }

  /// The result is valid until this thread's next call.
  [[nodiscard]] std::span<const Entry> project_row(std::span<const Entry> row) const {
    thread_local std::vector<Entry> projected;
    projected.resize(row.size());
    std::size_t count = 0;
    for (const auto& [column, value] : row) {
      projected[count] = {new_indices_[column], value};
      count += new_indices_[column] != excluded ? 1 : 0;
    }
    return std::span(projected).first(count);
  }

  [[nodiscard]] std::vector<float> expand_weights(const VectorXd& values) const {
    std::vector<float> expanded;
    expanded.reserve(new_indices_.size());
    for (const auto index : new_indices_) expanded.push_back(index == excluded ? 0 : values[index]);
    return expanded;
  }

 private:
  static constexpr std::uint32_t excluded = UINT32_MAX;
  std::vector<std::uint32_t> new_indices_;
  std::uint32_t size_ = 0;
};

struct ClassStatistics {
  double weight = 0;
  VectorXd mean;
  /// The weighted sum of the outer products of the centered rows.
  MatrixXd scatter;
};

ClassStatistics compute_class_statistics(const Dataset& data, const ColumnSelection& selection,
                                         bool positive) {
  const auto size = selection.size();
  ClassStatistics statistics{0, VectorXd::Zero(size), MatrixXd(size, size)};
  MatrixXd triangle = MatrixXd::Zero(size, size);
  for (std::size_t index = 0; index < data.size(); ++index) {
    if (data.is_positive(index) != positive) continue;
    const double weight = data.targets.weights[index];
    const auto row = selection.project_row(data.rows.get_row(index));
    statistics.weight += weight;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const double weighted = weight * row[i].value;
      statistics.mean[row[i].column] += weighted;
      double* const sums = &triangle(0, row[i].column);
      sums[row[i].column] += weighted * row[i].value / 2;
      for (const auto& [column, value] : row.first(i)) sums[column] += weighted * value;
    }
  }
  statistics.mean /= statistics.weight;
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j < size; ++j) {
      statistics.scatter(j, i) = triangle(i, j) + triangle(j, i) -
                                 statistics.weight * statistics.mean[i] * statistics.mean[j];
    }
  }
  return statistics;
}

/// Adds a ridge, because constant and collinear columns are common among metrics and n-grams.
Eigen::LLT<MatrixXd> factorize_covariance(MatrixXd covariance) {
  constexpr double ridge = 1e-8;
  for (Eigen::Index i = 0; i < covariance.rows(); ++i) {
    covariance(i, i) = covariance(i, i) > ridge ? covariance(i, i) * (1 + ridge) : 1;
  }
  Eigen::LLT<MatrixXd> factors(covariance);
  if (factors.info() != Eigen::Success)
    throw Error("the covariance matrix is not positive definite");
  return factors;
}

}  // namespace

Model fit_linear_discriminant(const Dataset& data, std::size_t max_column_count, double shrinkage) {
  const ColumnSelection selection(data.rows, max_column_count);
  const auto negative = compute_class_statistics(data, selection, false);
  const auto positive = compute_class_statistics(data, selection, true);
  const MatrixXd pooled =
      (negative.scatter + positive.scatter) / (negative.weight + positive.weight);
  MatrixXd covariance = (1 - shrinkage) * pooled;
  covariance.diagonal() = pooled.diagonal();
  const VectorXd weights =
      factorize_covariance(covariance).solve(MatrixXd(positive.mean - negative.mean));
  const double bias =
      compute_prior_log_odds(data.targets) - weights.dot(positive.mean + negative.mean) / 2;
  return LinearModel{selection.expand_weights(weights), static_cast<float>(bias)};
}

Model fit_quadratic_discriminant(const Dataset& data, std::size_t max_column_count,
                                 double regularization) {
  const ColumnSelection selection(data.rows, max_column_count);
  const MatrixXd identity = MatrixXd::Identity(selection.size(), selection.size());
  MatrixXd quadratic = 0 * identity;
  VectorXd linear = VectorXd::Zero(selection.size());
  double constant = compute_prior_log_odds(data.targets);
  for (const double sign : {-1, 1}) {
    const auto statistics = compute_class_statistics(data, selection, sign > 0);
    const double scale = (1 - regularization) / statistics.weight;
    const auto factors =
        factorize_covariance(scale * statistics.scatter + regularization * identity);
    const MatrixXd precision = factors.solve(identity);
    const VectorXd weighted_mean = precision * statistics.mean;
    quadratic -= sign * precision;
    linear += sign * weighted_mean;
    constant -= sign * (weighted_mean.dot(statistics.mean) / 2 +
                        factors.matrixLLT().diagonal().array().log().sum());
  }
  return make_row_scorer([=](std::span<const Entry> full_row) {
    const auto row = selection.project_row(full_row);
    double sum = constant;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const double* const products = &quadratic(0, row[i].column);
      double factor = linear[row[i].column] + products[row[i].column] * row[i].value / 2;
      for (const auto& [column, value] : row.first(i)) factor += products[column] * value;
      sum += factor * row[i].value;
    }
    return sum;
  });
}

}  // namespace vulnlore::learners
