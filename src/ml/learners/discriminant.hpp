#pragma once

// Discriminant analysis with one Gaussian per class. The covariance matrix is quadratic in the
// column count, so only the `max_column_count` most frequently nonzero columns are used.

#include <cstddef>

#include "ml/learners/dataset.hpp"
#include "ml/learners/model.hpp"

namespace vulnlore::learners {

/// Uses a pooled covariance whose off-diagonal entries are multiplied by 1 - `shrinkage`.
Model fit_linear_discriminant(const Dataset& data, std::size_t max_column_count, double shrinkage);

/// Interpolates each class's covariance towards the identity by `regularization`.
Model fit_quadratic_discriminant(const Dataset& data, std::size_t max_column_count,
                                 double regularization);

}  // namespace vulnlore::learners
