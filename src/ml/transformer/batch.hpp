#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vulnlore::transformer {

struct TransformerModel;

/// A token sequence of any length, without BOS and EOS tokens.
struct TokenSequence {
  std::vector<std::int32_t> ids;
  /// Ascending indexes into `ids` of the tokens whose hidden states are returned.
  std::vector<std::size_t> output_indexes;
};

/// The range [begin, end) of a `TokenSequence`, short enough for the encoder.
struct TokenWindow {
  std::size_t begin = 0;
  std::size_t end = 0;
  /// The range of `TokenSequence::output_indexes` that this window computes.
  std::size_t first_output = 0;
  std::size_t end_output = 0;
};

/// Windows overlap by at least a quarter. Each output token is assigned to the window in which it
/// is furthest from an edge.
std::vector<TokenWindow> split_into_windows(const TokenSequence& sequence,
                                            std::size_t max_sequence_length);

/// Concatenated sequences, without padding.
struct TokenBatch {
  std::vector<std::int32_t> ids;
  std::vector<std::int32_t> positions;
  std::vector<std::int64_t> lengths;
  /// Indexes into `ids` of the tokens whose hidden states are returned.
  std::vector<std::int32_t> output_indexes;

  void add_window(const TokenSequence& sequence, const TokenWindow& window,
                  const TransformerModel& model);
};

}  // namespace vulnlore::transformer
