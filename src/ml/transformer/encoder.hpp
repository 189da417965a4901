#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ml/transformer/batch.hpp"
#include "ml/transformer/model.hpp"

namespace vulnlore::transformer {

/// `int8` quantizes each weight row and each token state with a separate scale.
enum class Precision { fp32, int8 };

/// Computes the hidden states of token sequences. All member functions are thread-safe.
class TransformerEncoder {
 public:
  TransformerEncoder(const TransformerModel& model, Precision precision);

  /// Returns the last layer's states, one row per output token. Runs on the calling thread.
  [[nodiscard]] std::vector<float> encode_batch(const TokenBatch& batch) const;

  /// For a batch of one sequence, returns the attention that each token receives in the first
  /// layer, summed over heads and query tokens.
  [[nodiscard]] std::vector<float> compute_first_layer_attention(const TokenBatch& batch) const;

  /// Receives the states of consecutive output tokens of one sequence, starting at output `first`.
  using StateCallback = std::function<void(std::size_t sequence_index, std::size_t first,
                                           std::span<const float> states)>;
  /// Encodes `sequences` in parallel and calls `on_states` from the worker threads.
  void encode_sequences(std::span<const TokenSequence> sequences,
                        const StateCallback& on_states) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace vulnlore::transformer
