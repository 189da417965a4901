#pragma once

// Successive-halving search for the learner and settings with the best cross-validated MCC: every
// trial runs on a subsample of one fold, the best third on a full fold, and their best third on all
// folds.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ml/learners/learner_config.hpp"

namespace vulnlore::learners {

constexpr std::size_t search_fold_count = 5;

struct SearchOptions {
  std::vector<const Learner*> learners;
  Oversampling oversampling = Oversampling::none;
  /// The search stops at whichever limit is reached first. At least one trial always completes.
  std::size_t trial_count = 20;
  std::optional<double> timeout_seconds;
  std::uint64_t seed = 0;
};

struct Trial {
  LearnerConfig config;
  /// The number of evaluated folds; 0 if the trial was pruned after the subsample.
  std::size_t fold_count = 0;
  /// The mean over the evaluated folds. An undefined MCC counts as 0.
  double mcc = 0;
  /// Empty unless the trial failed.
  std::string error_message;
  /// The out-of-fold margin of each row; zero in folds that were not evaluated.
  std::vector<float> margins;
};

/// Returns the trials in descending order of `fold_count`, then `mcc`. `folds` gives each row's
/// fold. Throws if a fold is missing a class or every trial fails.
std::vector<Trial> search_hyperparameters(const Dataset& data, std::span<const std::uint8_t> folds,
                                          const SearchOptions& options);

/// Evaluates `config` on all folds.
Trial cross_validate(const LearnerConfig& config, const Dataset& data,
                     std::span<const std::uint8_t> folds, std::uint64_t seed);

}  // namespace vulnlore::learners
