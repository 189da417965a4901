#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "ml/learners/matrix.hpp"

namespace vulnlore::learners {

inline double compute_sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

struct LinearModel {
  std::vector<float> weights;
  float bias = 0;

  [[nodiscard]] float compute_margin(std::span<const Entry> row) const {
    float sum = bias;
    for (const auto& entry : row) sum += weights[entry.column] * entry.value;
    return sum;
  }

  void fields(auto& io) { io(weights, bias); }
};

}  // namespace vulnlore::learners
