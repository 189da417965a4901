#pragma once

#include "ml/learners/dataset.hpp"
#include "ml/learners/model.hpp"

namespace vulnlore::learners {

/// Adds `smoothing` times the largest variance to each variance. A variance that is still zero is
/// replaced by the square of `fallback_deviation`.
Model fit_gaussian_bayes(const Dataset& data, double smoothing, double fallback_deviation);

/// Binarizes each value at zero. `alpha` is the additive smoothing count.
Model fit_bernoulli_bayes(const Dataset& data, double alpha);

/// Throws if a value in `data` is negative.
Model fit_multinomial_bayes(const Dataset& data, double alpha);

/// Returns log(total positive weight / total negative weight).
double compute_prior_log_odds(const Targets& targets);

}  // namespace vulnlore::learners
