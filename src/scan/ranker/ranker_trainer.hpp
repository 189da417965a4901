#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "scan/ranker/ranker.hpp"
#include "scan/ranker/training_set.hpp"

namespace vulnlore::ranker {

/// Fits the word model in the constructor and signal models on demand.
class RankerTrainer {
 public:
  using GroupFilter = std::function<bool(features::SignalGroup)>;

  /// `examples` must be non-empty and must outlive the trainer.
  RankerTrainer(std::span<const SnapshotExample* const> examples, std::uint64_t seed);

  /// Fits a model on the signal groups for which `is_group_enabled` returns true.
  [[nodiscard]] SignalModel fit_signal_model(const GroupFilter& is_group_enabled) const;
  [[nodiscard]] Ranker fit_ranker() const;

 private:
  void fit_word_model();

  RankerTrainingSet training_set_;
  Lexicon lexicon_;
  std::vector<float> word_weights_;
  /// Signals per training row. Word signals are out-of-fold predictions, grouped by project;
  /// in-sample predictions would be overweighted.
  std::vector<features::Signals> signals_;
};

}  // namespace vulnlore::ranker
