#pragma once

// Gradient descent on a model. The implementation is a dynamically loaded module that links
// libtorch, so other commands neither load nor require libtorch.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ml/transformer/batch.hpp"
#include "ml/transformer/model.hpp"

namespace vulnlore::transformer {

struct TrainerSettings {
  std::string device = "cpu";
  double dropout = 0.1;
  double weight_decay = 0;
  /// The ratio of a layer's learning rate to that of the layer above.
  double layer_decay = 1;
  /// Parameters below this depth are frozen: 1 freezes the embeddings, 2 also the first layer.
  std::int64_t first_trained_depth = 0;
};

/// AdamW on cross-entropy, with gradients clipped to norm 1. Matrix products use bf16 if the
/// hardware supports it; weights and optimizer state stay in fp32.
class Trainer {
 public:
  virtual ~Trainer() = default;

  /// Performs one update and returns the loss of each output token. `targets` has one row of label
  /// probabilities per output token; a row of zeros excludes the token. `seed` seeds the dropout.
  virtual std::vector<float> train_step(const TokenBatch& batch, std::span<const float> targets,
                                        double learning_rate, std::uint64_t seed) = 0;

  /// Returns a copy of the trainable weights, named as in `TransformerModel`.
  [[nodiscard]] virtual TensorMap get_weights() const = 0;

  /// Returns the weights and optimizer state. The tensors are valid until the next step.
  [[nodiscard]] virtual TensorMap get_state() const = 0;
  virtual void restore_state(const TensorMap& state) = 0;
};

std::unique_ptr<Trainer> make_trainer(const TransformerModel& model,
                                      const TrainerSettings& settings);

/// The type of the module's exported function `vulnlore_new_trainer`. All `weights` are fp32.
using TrainerFactory = Trainer*(const TransformerConfig& config, const TensorMap& weights,
                                const TrainerSettings& settings, int threads);

}  // namespace vulnlore::transformer
