#include <ATen/Parallel.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <malloc.h>

#include "ml/stats/random.hpp"
#include "ml/transformer/aligned_buffer.hpp"
#include "ml/transformer/finetune/torch_attention.hpp"
#include "ml/transformer/finetune/torch_parameters.hpp"

namespace vulnlore::transformer {
namespace {

using transformer::TokenBatch;
using transformer::TransformerConfig;

template <class T>
at::Tensor copy_to_device(std::span<const T> values, at::Device device) {
  return at::from_blob(const_cast<T*>(values.data()), {std::ssize(values)},
                       c10::CppTypeToScalarType<T>::value)
      .to(device);
}

/// Sampling a new mask per call takes 10% of a step, so each mask is a random slice of one
/// precomputed pool.
class Dropout {
 public:
  explicit Dropout(double probability) : probability_(probability) {}

  void set_seed(std::uint64_t seed) { random_ = stats::Random(seed); }

  at::Tensor operator()(const at::Tensor& states) {
    if (probability_ == 0) return states;
    constexpr std::int64_t start_count = 1 << 20;
    if (pool_.numel() < start_count + states.numel()) {
      std::vector<float> factors(start_count + 2 * states.numel());
      stats::Random random(0);
      for (float& factor : factors)
        factor = random.draw_bernoulli(probability_) ? 0 : 1 / (1 - probability_);
      pool_ = copy_to_device<float>(factors, states.device()).clone();
    }
    return states.mul(
        pool_.narrow(0, random_.draw_index(start_count), states.numel()).view_as(states));
  }

 private:
  double probability_;
  stats::Random random_{0};
  at::Tensor pool_;
};

/// libtorch compiles and caches kernels per row count, so `batch` is padded to a multiple of 32
/// with tokens that are excluded from the loss.
TokenBatch pad_batch(TokenBatch batch) {
  constexpr std::size_t alignment = 32;
  const auto token_count = round_up(batch.ids.size(), alignment);
  if (token_count > batch.ids.size()) batch.lengths.push_back(token_count - batch.ids.size());
  batch.ids.resize(token_count);
  batch.positions.resize(token_count);
  batch.output_indexes.resize(round_up(batch.output_indexes.size(), alignment));
  return batch;
}

/// The operations of `Network` for training.
struct TrainingOps {
  const TransformerConfig& config;
  const TokenBatch& batch;
  at::Device device;
  Dropout& dropout;

  [[nodiscard]] at::Tensor make_index_tensor(std::span<const std::int32_t> values) const {
    return copy_to_device(values, device);
  }

  [[nodiscard]] at::Tensor apply_norm(const at::Tensor& states,
                                      const TorchParameters::Norm& norm) const {
    return at::layer_norm(states, {states.size(1)}, norm.weight, norm.bias, config.epsilon);
  }

  [[nodiscard]] at::Tensor embed_tokens(const at::Tensor& words, const at::Tensor& positions,
                                        const at::Tensor& types,
                                        const TorchParameters::Norm& norm) const {
    const auto sum = at::embedding(words, make_index_tensor(batch.ids))
                         .add(types[0])
                         .add(at::embedding(positions, make_index_tensor(batch.positions)));
    return dropout(apply_norm(sum, norm));
  }

  static at::Tensor apply_linear(const at::Tensor& states, const TorchParameters::Linear& layer) {
    return at::linear(states.to(layer.weight.scalar_type()), layer.weight, layer.bias);
  }

  static at::Tensor finalize_product(const at::Tensor& product) { return product.to(at::kFloat); }
  static at::Tensor apply_gelu(const at::Tensor& product) { return at::gelu(product); }

  [[nodiscard]] at::Tensor add_and_normalize(const at::Tensor& product, const at::Tensor& residual,
                                             const TorchParameters::Norm& norm) const {
    return apply_norm(dropout(finalize_product(product)).add(residual), norm);
  }

  [[nodiscard]] at::Tensor apply_attention(const at::Tensor& product) const {
    return compute_torch_attention(finalize_product(product), batch.lengths, config.head_count);
  }

  [[nodiscard]] at::Tensor select_outputs(const at::Tensor& states) const {
    return states.index_select(0, make_index_tensor(batch.output_indexes));
  }
};

class TorchTrainer : public Trainer {
 public:
  TorchTrainer(TransformerConfig config, const TensorMap& weights, const TrainerSettings& settings)
      : config_(std::move(config)),
        dropout_(settings.dropout),
        parameters_(config_, weights, settings),
        network_(config_, parameters_),
        classifier_(parameters_.make_linear(make_classifier_spec(config_))) {
    if (config_.classifies_sequences) pooler_ = parameters_.make_linear(make_pooler_spec(config_));
  }

  std::vector<float> train_step(const TokenBatch& batch, std::span<const float> targets,
                                double learning_rate, std::uint64_t seed) override {
    dropout_.set_seed(seed);
    const auto padded_batch = pad_batch(batch);
    const TrainingOps ops{config_, padded_batch, parameters_.get_device(), dropout_};
    auto states = network_.run_forward(ops).narrow(0, 0, std::ssize(batch.output_indexes));
    if (pooler_) states = TrainingOps::apply_linear(dropout_(states), *pooler_).tanh();
    const auto scores = TrainingOps::apply_linear(dropout_(states), classifier_);
    const auto target_tensor = copy_to_device(targets, ops.device).view_as(scores);
    const auto losses = scores.log_softmax(1).mul(target_tensor).sum(1).neg();
    losses.sum().div(target_tensor.sum().clamp_min(1)).backward();
    parameters_.apply_gradients(learning_rate);
    const auto cpu_losses = losses.detach().cpu();
    return {cpu_losses.const_data_ptr<float>(),
            cpu_losses.const_data_ptr<float>() + cpu_losses.numel()};
  }

  [[nodiscard]] TensorMap get_weights() const override { return parameters_.get_weights(); }
  [[nodiscard]] TensorMap get_state() const override { return parameters_.get_state(); }
  void restore_state(const TensorMap& state) override { parameters_.restore_state(state); }

 private:
  TransformerConfig config_;
  Dropout dropout_;
  TorchParameters parameters_;
  Network<TorchParameters> network_;
  TorchParameters::Linear classifier_;
  std::optional<TorchParameters::Linear> pooler_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] TrainerFactory vulnlore_new_trainer;

Trainer* vulnlore_new_trainer(const TransformerConfig& config, const TensorMap& weights,
                              const TrainerSettings& settings, int threads) {
  at::set_num_threads(threads);
  // Each step reuses the memory that the previous step freed. Returning it to the OS would cost a
  // sixth of the step time.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  return new TorchTrainer(config, weights, settings);
}

}  // namespace vulnlore::transformer
