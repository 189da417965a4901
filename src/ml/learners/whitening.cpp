#include "ml/learners/whitening.hpp"

#include <Eigen/Cholesky>

namespace vulnlore::learners {
namespace {

constexpr std::size_t max_whitened_columns = 64;

auto map_as_vector(std::span<double> values) {
  return Eigen::Map<Eigen::VectorXd>(values.data(), std::ssize(values));
}

/// Returns the lower triangle of the logistic loss's Hessian at zero weights.
Eigen::MatrixXd compute_hessian(const SparseMatrix& rows, const Targets& targets, double l2) {
  const Eigen::Index bias = rows.get_column_count();
  Eigen::MatrixXd scaled = Eigen::MatrixXd::Zero(bias + 1, rows.get_row_count());
  for (std::size_t row = 0; row < rows.get_row_count(); ++row) {
    const double factor = std::sqrt(targets.weights[row]) / 2;
    for (const auto& [column, value] : rows.get_row(row)) scaled(column, row) += factor * value;
    scaled(bias, row) = factor;
  }
  Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(bias + 1, bias + 1);
  hessian.selfadjointView<Eigen::Lower>().rankUpdate(scaled);
  // The ridge handles duplicate and all-zero columns.
  constexpr double ridge = 1e-6;
  hessian.diagonal() = hessian.diagonal().array() * (1 + ridge) + l2 + ridge;
  return hessian;
}

}  // namespace

struct Whitening::Factor {
  Eigen::LLT<Eigen::MatrixXd> cholesky;
};

Whitening::Whitening(const SparseMatrix& rows, const Targets& targets, double l2) {
  if (rows.get_column_count() > max_whitened_columns) return;
  factor_ = std::make_unique<Factor>(compute_hessian(rows, targets, l2).llt());
}

Whitening::~Whitening() = default;

std::vector<double> Whitening::to_weights(std::span<const double> point) const {
  std::vector<double> weights(point.begin(), point.end());
  if (factor_) factor_->cholesky.matrixU().solveInPlace(map_as_vector(weights));
  return weights;
}

void Whitening::transform_gradient(std::span<double> gradient) const {
  if (factor_) factor_->cholesky.matrixL().solveInPlace(map_as_vector(gradient));
}

}  // namespace vulnlore::learners
