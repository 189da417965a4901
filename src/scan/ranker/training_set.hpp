#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ml/learners/matrix.hpp"
#include "scan/ranker/snapshot_examples.hpp"

namespace vulnlore::ranker {

/// Ranker training rows: all fixed functions and a random sample of the other functions.
struct RankerTrainingSet {
  struct Row {
    const SnapshotExample* example;
    std::uint32_t function;
    /// Zero-based project index; rows are grouped by project.
    std::uint32_t project;
  };

  std::vector<Row> rows;
  /// The class weights have a fixed ratio within each snapshot, so the model learns the order
  /// within a project, not per-project base rates.
  learners::Targets targets;
  /// Offset that corrects the fitted logits for the class reweighting.
  float log_odds_shift = 0;
  std::uint32_t project_count = 0;
};

RankerTrainingSet sample_training_set(std::span<const SnapshotExample* const> examples,
                                      std::uint64_t seed);

}  // namespace vulnlore::ranker
