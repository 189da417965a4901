#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include <vector>
#include "app/commands/result.hpp"
#include "scan/ranker/cross_validation.hpp"
#include "scan/ranker/snapshot_examples.hpp"

namespace vulnlore::commands {

struct TrainRankerOptions {
  ranker::SnapshotSource source;
  /// The output model path; may be empty if `cross_validate` is set.
  std::filesystem::path model;
  /// The fold count for estimating the ranker's recall on held-out projects.
  std::optional<std::size_t> cross_validate;

  bool no_cache = false;
  std::uint64_t seed = 0;
};

/// The training set of a saved ranker.
struct RankerTrainingSet {
  std::size_t snapshot_count = 0;
  std::size_t project_count = 0;
  std::size_t fixed_function_count = 0;
};

struct RankerTrainingSummary {
  /// Set if a model was saved.
  std::optional<RankerTrainingSet> training_set;
  /// Set only if the `cross_validate` option is set.
  std::optional<std::vector<ranker::ValidationResult>> validation;
};

Result<RankerTrainingSummary> train_ranker(const TrainRankerOptions& options);

}  // namespace vulnlore::commands
