// Ranker serialization. Signals are stored by name, so a release that adds a signal still reads
// older files.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "base/storage/binary.hpp"
#include "base/storage/envelope.hpp"
#include "base/text.hpp"
#include "scan/ranker/ranker.hpp"

namespace vulnlore::ranker {
namespace {

using features::Signal;

constexpr storage::Envelope envelope{"vulnlore ranker ", "1", "ranking model",
                                     std::size_t{256} << 20};
constexpr int compression_level = 19;

struct StoredSignal {
  std::string name;
  float with_history = 0;
  float without_history = 0;

  void fields(auto& io) { io(name, with_history, without_history); }
};

struct StoredRanker {
  std::vector<index::TermHash> hashes;
  std::vector<float> idf_values;
  std::vector<float> word_weights;
  std::vector<StoredSignal> signals;
  float bias_with_history = 0;
  float bias_without_history = 0;
  std::vector<std::string> languages;
  std::vector<git::ObjectId> trained_on;

  void fields(auto& io) {
    io(hashes, idf_values, word_weights, signals, bias_with_history, bias_without_history,
       languages, trained_on);
  }
};

/// Returns true if |number| < 1e6; larger weights could overflow the logit to infinity or NaN.
bool is_valid_weight(float number) { return std::abs(number) < 1e6; }

Signal parse_signal_name(const std::string& name) {
  for (std::size_t i = 0; i < features::signal_count; ++i) {
    if (features::get_signal_name(static_cast<Signal>(i)) == name) return static_cast<Signal>(i);
  }
  throw Error(fmt::format("unknown signal '{}': the model needs a later vulnlore", name));
}

Ranker make_ranker(StoredRanker stored) {
  const auto has_valid_weights = [](const StoredSignal& signal) {
    return is_valid_weight(signal.with_history) && is_valid_weight(signal.without_history);
  };
  if (stored.idf_values.size() != stored.hashes.size() ||
      stored.word_weights.size() != stored.hashes.size() ||
      !std::ranges::all_of(stored.idf_values, is_valid_weight) ||
      !std::ranges::all_of(stored.word_weights, is_valid_weight) ||
      !std::ranges::all_of(stored.signals, has_valid_weights) ||
      !is_valid_weight(stored.bias_with_history) || !is_valid_weight(stored.bias_without_history)) {
    throw Error(
        "corrupt model: weight arrays differ in length or contain values outside (-1e6, 1e6)");
  }
  Ranker ranker{.lexicon = {std::move(stored.hashes), std::move(stored.idf_values)},
                .word_weights = std::move(stored.word_weights),
                .with_history = {.bias = stored.bias_with_history},
                .without_history = {.bias = stored.bias_without_history},
                .languages = std::move(stored.languages),
                .trained_on = std::move(stored.trained_on)};
  for (const auto& signal : stored.signals) {
    ranker.with_history.weights[parse_signal_name(signal.name)] = signal.with_history;
    ranker.without_history.weights[parse_signal_name(signal.name)] = signal.without_history;
  }
  return ranker;
}

}  // namespace

std::string serialize_ranker(const Ranker& ranker) {
  StoredRanker stored{.hashes = ranker.lexicon.get_hashes(),
                      .idf_values = ranker.lexicon.get_idf_values(),
                      .word_weights = ranker.word_weights,
                      .bias_with_history = ranker.with_history.bias,
                      .bias_without_history = ranker.without_history.bias,
                      .languages = ranker.languages,
                      .trained_on = ranker.trained_on};
  for (std::size_t i = 0; i < features::signal_count; ++i) {
    const auto signal = static_cast<Signal>(i);
    stored.signals.push_back({std::string(features::get_signal_name(signal)),
                              ranker.with_history.weights[signal],
                              ranker.without_history.weights[signal]});
  }
  return envelope.encode_file(storage::to_bytes(stored), compression_level);
}

Ranker load_ranker(const std::filesystem::path& file) {
  const auto path = file.empty() ? get_bundled_path("ranker.model") : file;
  const auto bytes = read_file(path, envelope.max_bytes);
  return with_file_context(path, [&] {
    return make_ranker(storage::from_bytes<StoredRanker>(envelope.decode_file(bytes)));
  });
}

}  // namespace vulnlore::ranker
