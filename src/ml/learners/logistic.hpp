#pragma once

#include <limits>
#include <span>

#include "ml/learners/lbfgs.hpp"
#include "ml/learners/linear_model.hpp"

namespace vulnlore::learners {

/// Minimizes the weighted log loss plus `l2 / 2` times the squared weights. The bias is not
/// penalized.
LinearModel fit_logistic(const SparseMatrix& rows, const Targets& targets, double l2,
                         const Convergence& convergence = {});

/// Calibrated log odds are `slope * margin + offset`.
struct PlattScaling {
  float slope = 1;
  float offset = 0;
};

struct PlattOptions {
  double l2 = 1;
  /// Applies `l2` and `min_slope` to the slope on margins with unit variance.
  bool standardize = false;
  float min_slope = -std::numeric_limits<float>::infinity();
};

/// Fits a logistic regression of `targets` on `margins`.
PlattScaling fit_platt_scaling(std::span<const float> margins, const Targets& targets,
                               const PlattOptions& options);

}  // namespace vulnlore::learners
