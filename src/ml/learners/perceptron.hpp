#pragma once

#include <cstddef>
#include <cstdint>

#include "ml/learners/dataset.hpp"
#include "ml/learners/model.hpp"

namespace vulnlore::learners {

struct PerceptronOptions {
  std::size_t hidden_unit_count = 100;
  /// The L2 penalty on the summed loss of a batch.
  double alpha = 1e-4;
  double learning_rate = 1e-3;
  std::size_t max_epochs = 200;
};

/// Fits one ReLU hidden layer with Adam on the log loss, in batches of 200 rows.
Model fit_perceptron(const Dataset& data, const PerceptronOptions& options, std::uint64_t seed);

}  // namespace vulnlore::learners
