#pragma once

#include <functional>
#include <span>
#include <vector>

namespace vulnlore::learners {

/// Returns the objective value at `point` and writes its `gradient`.
using Objective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

struct Convergence {
  int max_iterations = 100;
  /// Stops after three consecutive iterations with a relative improvement below this value.
  double tolerance = 1e-5;
};

/// Minimizes the smooth function `objective` with limited-memory BFGS.
std::vector<double> minimize_objective(const Objective& objective, std::vector<double> start,
                                       const Convergence& convergence);

}  // namespace vulnlore::learners
