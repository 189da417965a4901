#pragma once

// Two stacked logistic regressions. The first scores a function's terms. The second combines that
// logit with size, call graph and history signals, so each score decomposes into additive
// contributions.

#include <filesystem>
#include <string>
#include <vector>

#include "scan/ranker/word_model.hpp"
#include "source/git/object_id.hpp"

namespace vulnlore::ranker {

/// Returns sign(signal) * log(1 + |signal|), so that counts contribute by their ratios.
float compute_signed_log(float signal);

struct SignalModel {
  features::Signals weights;
  float bias = 0;

  /// Returns the estimated probability of a security fix within the label horizon.
  [[nodiscard]] float compute_score(const features::Signals& signals) const;
};

struct Ranker {
  Lexicon lexicon;
  std::vector<float> word_weights;
  SignalModel with_history;
  SignalModel without_history;
  /// Language families with at least five training projects of at least ten fixes each.
  std::vector<std::string> languages;
  /// Oldest snapshot commit of each training project, used to detect train/test overlap.
  std::vector<git::ObjectId> trained_on;

  [[nodiscard]] const SignalModel& get_signal_model(const features::Features& features) const {
    return features.has_history ? with_history : without_history;
  }
};

/// Returns the content of a ranker file.
std::string serialize_ranker(const Ranker& ranker);
/// Throws Error if `file` is truncated, is not a ranker, or has a newer format version. An empty
/// `file` selects the bundled ranker.
Ranker load_ranker(const std::filesystem::path& file);

}  // namespace vulnlore::ranker
