#include "scan/ranker/ranker.hpp"

#include <cmath>

#include "ml/learners/linear_model.hpp"

namespace vulnlore::ranker {

float compute_signed_log(float signal) {
  return std::copysign(std::log(1 + std::abs(signal)), signal);
}

float SignalModel::compute_score(const features::Signals& signals) const {
  float log_odds = bias;
  for (std::size_t i = 0; i < features::signal_count; ++i) {
    log_odds += weights.values[i] * compute_signed_log(signals.values[i]);
  }
  return static_cast<float>(learners::compute_sigmoid(log_odds));
}

}  // namespace vulnlore::ranker
