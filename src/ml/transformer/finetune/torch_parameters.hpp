#pragma once

#include <ATen/core/Tensor.h>

#include <string>
#include <vector>

#include "ml/transformer/network.hpp"
#include "ml/transformer/tensor.hpp"
#include "ml/transformer/trainer.hpp"

namespace vulnlore::transformer {

/// A model's weights on a device, with their optimizer state. Implements `Parts` for `Network`.
class TorchParameters {
 public:
  struct WeightAndBias {
    at::Tensor weight;
    at::Tensor bias;
  };
  using Table = at::Tensor;
  using Linear = WeightAndBias;
  using Norm = WeightAndBias;

  /// `source` is read only by `make_table`, `make_linear` and `make_norm`.
  TorchParameters(const TransformerConfig& config, const TensorMap& source,
                  TrainerSettings settings);

  Table make_table(const ParameterSpec& spec);
  Linear make_linear(const ParameterSpec& spec);
  Norm make_norm(const ParameterSpec& spec);

  [[nodiscard]] at::Device get_device() const { return device_; }

  /// Performs one AdamW update at `learning_rate`, then clears the gradients.
  void apply_gradients(double learning_rate);

  [[nodiscard]] TensorMap get_weights() const;
  [[nodiscard]] TensorMap get_state() const;
  void restore_state(const TensorMap& state);

 private:
  struct TrainableParameter {
    std::vector<std::string> names;
    /// The tensor used in the forward pass: `master` itself, or a bf16 copy.
    at::Tensor working;
    at::Tensor master;
    at::Tensor mean;
    at::Tensor variance;
    double learning_rate_factor;
  };

  at::Tensor add_parameter(const ParameterSpec& spec, const std::string& suffix,
                           at::ScalarType type);
  [[nodiscard]] std::map<std::string, at::Tensor> get_named_state() const;

  const TensorMap& source_;
  TrainerSettings settings_;
  std::int64_t layer_count_;
  at::Device device_;
  at::ScalarType product_type_;
  at::Tensor step_count_;
  std::vector<TrainableParameter> trainable_;
};

}  // namespace vulnlore::transformer
