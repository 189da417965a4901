#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ml/learners/dataset.hpp"

namespace vulnlore::learners {

/// Preconditioner that makes a linear model's loss approximately isotropic. Metrics are nearly
/// collinear and path counts reach 1e9, so line search fails on the raw weights. It is the identity
/// for a matrix of more than 64 columns.
class Whitening {
 public:
  Whitening(const SparseMatrix& rows, const Targets& targets, double l2);
  ~Whitening();

  /// Maps the solver's `point` to the model weights, followed by the bias.
  [[nodiscard]] std::vector<double> to_weights(std::span<const double> point) const;
  /// Converts a `gradient` with respect to the weights to one with respect to the solver's
  /// variables.
  void transform_gradient(std::span<double> gradient) const;

 private:
  struct Factor;
  std::unique_ptr<const Factor> factor_;
};

}  // namespace vulnlore::learners
