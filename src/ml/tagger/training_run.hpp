#pragma once

// One training run, with one set of hyperparameters and one seed.

#include <filesystem>

#include "ml/tagger/tagger_training.hpp"
#include "ml/transformer/model.hpp"

namespace vulnlore::tagger {

enum class InitialModel { encoder, tagger };

struct TrainingRunResult {
  /// The trainable weights at the best checkpoint.
  transformer::TensorMap weights;
  float valid_f1 = -1;
};

/// `job.start` must have the job's labels and `job.hyperparameters` must be resolved. The run is
/// saved to `state_file` periodically and resumes from it deterministically.
TrainingRunResult run_training(const TrainingJob& job, InitialModel start,
                               const std::filesystem::path& state_file);

transformer::TransformerModel replace_weights(transformer::TransformerModel model,
                                              const transformer::TensorMap& weights);

}  // namespace vulnlore::tagger
