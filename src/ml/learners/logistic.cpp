#include "ml/learners/logistic.hpp"

#include <algorithm>
#include <array>

#include "ml/learners/linear.hpp"

namespace vulnlore::learners {

LinearModel fit_logistic(const SparseMatrix& rows, const Targets& targets, double l2,
                         const Convergence& convergence) {
  return fit_linear(rows, targets, Loss::logistic, l2, convergence);
}

PlattScaling fit_platt_scaling(std::span<const float> margins, const Targets& targets,
                               const PlattOptions& options) {
  SparseMatrix rows(1);
  for (const float margin : margins) rows.add_row(std::array{Entry{0, margin}});
  const auto factors =
      options.standardize ? compute_unit_variance_factors(rows) : std::vector{1.0F};
  const auto model = fit_logistic(scale_columns(rows, factors), targets, options.l2);
  return {std::max(model.weights[0], options.min_slope) * factors[0], model.bias};
}

}  // namespace vulnlore::learners
