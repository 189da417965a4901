// The locator's model file. Signals are stored by name, so a release that adds a signal can read
// all earlier files.

#include "advisory/locate/weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/files.hpp"
#include "base/storage/binary.hpp"
#include "base/storage/envelope.hpp"
#include "ml/learners/linear_model.hpp"

namespace vulnlore::locate {
namespace {

constexpr storage::Envelope envelope{"vulnlore locator ", "1", "locator", std::size_t{16} << 20};
constexpr int compression_level = 19;

struct StoredModel {
  std::vector<std::string> names;
  std::vector<float> weights;
  std::vector<commit_index::Term> terms;
  std::vector<float> term_weights;
  float slope = 1;
  float offset = 0;

  void fields(auto& io) { io(names, weights, terms, term_weights, slope, offset); }
};

LocatorModel convert_stored_model(const StoredModel& stored) {
  const auto is_valid_weight = [](float number) { return std::abs(number) < 1e4; };
  const auto is_fraction = [](float number) { return number >= 0 && number <= 1; };
  if (stored.names.size() != stored.weights.size() ||
      stored.terms.size() != stored.term_weights.size() ||
      !std::ranges::all_of(stored.weights, is_valid_weight) ||
      !std::ranges::all_of(stored.term_weights, is_fraction) || !is_valid_weight(stored.slope) ||
      !is_valid_weight(stored.offset)) {
    throw Error("corrupt locator model: weights are out of range or do not match their names");
  }
  const auto& known_names = get_signal_names();
  LocatorModel weights{std::vector<float>(known_names.size()), {}, stored.slope, stored.offset};
  for (std::size_t i = 0; i < stored.names.size(); ++i) {
    const auto found = std::ranges::find(known_names, stored.names[i]);
    if (found == known_names.end()) {
      throw Error(fmt::format("the model uses signal '{}', which requires a later vulnlore",
                              stored.names[i]));
    }
    weights.signals[found - known_names.begin()] = stored.weights[i];
  }
  for (std::size_t i = 0; i < stored.terms.size(); ++i) {
    weights.term_weights[stored.terms[i]] = stored.term_weights[i];
  }
  return weights;
}

}  // namespace

double compute_score(std::span<const float> row, std::span<const float> weights) {
  return std::transform_reduce(row.begin(), row.end(), weights.begin(), 0.0F);
}

double compute_log_odds(double probability) {
  constexpr double margin = 1e-9;
  return std::log((probability + margin) / (1 - probability + margin));
}

double LocatorModel::compute_confidence(double probability) const {
  return learners::compute_sigmoid(slope * compute_log_odds(probability) + offset);
}

std::string serialize_locator_model(const LocatorModel& weights) {
  StoredModel stored{get_signal_names(), weights.signals, {}, {}, weights.slope, weights.offset};
  for (const auto& [term, term_weight] : weights.term_weights) {
    stored.terms.push_back(term);
    stored.term_weights.push_back(term_weight);
  }
  return envelope.encode_file(storage::to_bytes(stored), compression_level);
}

LocatorModel load_locator_model(const std::filesystem::path& file) {
  const auto path = file.empty() ? get_bundled_path("locator.model") : file;
  const auto bytes = read_file(path, envelope.max_bytes);
  return with_file_context(path, [&] {
    return convert_stored_model(storage::from_bytes<StoredModel>(envelope.decode_file(bytes)));
  });
}

}  // namespace vulnlore::locate
