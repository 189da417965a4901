#include "ml/transformer/encoder.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "ml/transformer/inference.hpp"

namespace vulnlore::transformer {
namespace {

/// The target token count of a batch: large enough to amortize reading the weights, and small
/// enough for the hidden states to fit in the CPU cache.
constexpr std::size_t tokens_per_batch = 384;

struct BatchEntry {
  std::size_t sequence_index;
  TokenWindow window;
};

std::vector<std::vector<BatchEntry>> plan_batches(std::span<const TokenSequence> sequences,
                                                  const TransformerConfig& config) {
  std::vector<std::vector<BatchEntry>> batches;
  std::size_t token_count = tokens_per_batch;
  for (std::size_t index = 0; index < sequences.size(); ++index) {
    for (const auto& window :
         split_into_windows(sequences[index], config.get_max_sequence_length())) {
      if (token_count >= tokens_per_batch) {
        batches.emplace_back();
        token_count = 0;
      }
      batches.back().push_back({index, window});
      token_count += window.end - window.begin + 2;
    }
  }
  return batches;
}

}  // namespace

struct TransformerEncoder::State {
  TransformerModel model;
  Precision precision;
  Network<InferenceParts> network;
};

TransformerEncoder::TransformerEncoder(const TransformerModel& model, Precision precision) {
  InferenceParts parts(model, precision);
  state_ = std::make_shared<const State>(State{model, precision, {model.config, parts}});
  parts.pack_pending_layers();
}

std::vector<float> TransformerEncoder::encode_batch(const TokenBatch& batch) const {
  InferenceOps ops(state_->model.config, state_->precision, batch);
  const auto states = state_->network.run_forward(ops);
  return {states.values.get(), states.values.get() + states.row_count * states.width};
}

std::vector<float> TransformerEncoder::compute_first_layer_attention(
    const TokenBatch& batch) const {
  const auto& [model, precision, network] = *state_;
  InferenceOps ops(model.config, precision, batch);
  const auto projected = ops.finalize_product(
      ops.apply_linear(network.compute_embeddings(ops), network.layers[0].query_key_value));
  const std::size_t width = model.config.hidden_size;
  const std::size_t head_width = width / model.config.head_count;
  std::vector<float> received(batch.ids.size());
  auto weights = received;
  for (std::size_t head = 0; head < width; head += head_width) {
    for (std::size_t query_index = 0; query_index < weights.size(); ++query_index) {
      const auto query = projected.get_row(query_index).subspan(head, head_width);
      for (std::size_t key_index = 0; key_index < weights.size(); ++key_index) {
        weights[key_index] =
            compute_dot_product(query, &projected.get_row(key_index)[width + head]) /
            std::sqrt(head_width);
      }
      const float maximum = std::ranges::max(weights);
      float total = 0;
      for (auto& weight : weights) total += weight = std::exp(weight - maximum);
      for (std::size_t key_index = 0; key_index < weights.size(); ++key_index)
        received[key_index] += weights[key_index] / total;
    }
  }
  return received;
}

void TransformerEncoder::encode_sequences(std::span<const TokenSequence> sequences,
                                          const StateCallback& on_states) const {
  const auto& model = state_->model;
  const auto batches = plan_batches(sequences, model.config);
  run_in_parallel(batches.size(), [&](std::size_t index) {
    TokenBatch batch;
    for (const auto& [sequence_index, window] : batches[index])
      batch.add_window(sequences[sequence_index], window, model);
    const auto states = encode_batch(batch);
    std::span<const float> remaining_states = states;
    for (const auto& [sequence_index, window] : batches[index]) {
      const auto size = (window.end_output - window.first_output) * model.config.hidden_size;
      on_states(sequence_index, window.first_output, remaining_states.first(size));
      remaining_states = remaining_states.subspan(size);
    }
  });
}

}  // namespace vulnlore::transformer
