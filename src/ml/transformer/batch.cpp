#include "ml/transformer/batch.hpp"

#include <algorithm>

#include "ml/transformer/model.hpp"

namespace vulnlore::transformer {

std::vector<TokenWindow> split_into_windows(const TokenSequence& sequence,
                                            std::size_t max_sequence_length) {
  const auto token_count = sequence.ids.size();
  const auto capacity = max_sequence_length - 2;
  const auto overlap = capacity / 4;
  const auto window_count =
      token_count <= capacity ? 1 : (token_count - overlap - 1) / (capacity - overlap) + 1;
  // `window_count` is the minimum that covers the sequence; `size` is the minimum for that count.
  const auto size = (token_count + (window_count - 1) * overlap + window_count - 1) / window_count;
  const auto get_window_start = [&](std::size_t index) {
    return index == 0 ? 0 : index * (token_count - size) / (window_count - 1);
  };

  std::vector<TokenWindow> windows;
  std::size_t assigned_count = 0;
  for (std::size_t index = 0; index < window_count; ++index) {
    const auto begin = get_window_start(index);
    const auto boundary =
        index + 1 == window_count ? token_count : (get_window_start(index + 1) + begin + size) / 2;
    const std::size_t end_output = std::ranges::lower_bound(sequence.output_indexes, boundary) -
                                   sequence.output_indexes.begin();
    if (end_output > assigned_count)
      windows.push_back({begin, begin + size, assigned_count, end_output});
    assigned_count = end_output;
  }
  return windows;
}

void TokenBatch::add_window(const TokenSequence& sequence, const TokenWindow& window,
                            const TransformerModel& model) {
  const auto start = ids.size();
  ids.push_back(model.tokenizer->get_bos_id());
  ids.insert(ids.end(), sequence.ids.begin() + window.begin, sequence.ids.begin() + window.end);
  ids.push_back(model.tokenizer->get_eos_id());
  lengths.push_back(ids.size() - start);
  for (std::int64_t i = 0; i < lengths.back(); ++i) {
    positions.push_back(model.config.first_position + i);
  }
  for (auto entry = window.first_output; entry < window.end_output; ++entry) {
    output_indexes.push_back(start + 1 + sequence.output_indexes[entry] - window.begin);
  }
}

}  // namespace vulnlore::transformer
