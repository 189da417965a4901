#pragma once

// Fine-tunes a tagger. libtorch is loaded only on the first training call.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "ml/tagger/sentence.hpp"
#include "ml/tagger/tagger_hyperparameters.hpp"
#include "ml/transformer/model.hpp"

namespace vulnlore::tagger {

enum class TuningStrategy { none, grid, bayesian };

struct TrainingJob {
  /// An encoder without a head, or a tagger to continue training.
  transformer::TransformerModel start;
  std::vector<Sentence> train;
  /// Validation sentences, which select the checkpoint and trial. If empty, the last is kept.
  std::vector<Sentence> valid;
  TaggerHyperparameters hyperparameters;
  /// A search runs six trials, with 0.2 to 2 times the learning rate and 3 to 5 epochs.
  TuningStrategy search = TuningStrategy::none;
  /// The number of seeds per hyperparameter setting.
  std::size_t restart_count = 1;
  /// Sentences for self-training: a teacher model labels `unlabeled`, and a student model trains on
  /// `unlabeled` and `train`.
  std::vector<Words> unlabeled;
  /// Known names that randomly replace mentions of `names_kind` in `train`.
  std::vector<Words> names;
  /// The kind that `names` replace; by default, the kind with the most mentions in `names`.
  std::string names_kind;
  std::uint64_t seed = 0;
  std::string device = "cpu";
  /// The checkpoint directory, from which an identical job resumes; empty disables checkpoints. The
  /// caller removes the directory after saving the result.
  std::filesystem::path work_directory;
  std::chrono::seconds save_interval{60};
};

struct TuningTrial {
  double learning_rate = 0;
  std::size_t epochs = 0;
  std::uint64_t seed = 0;
  /// Weighted F1 on the validation sentences, at the best checkpoint.
  double valid_f1 = 0;
};

struct TaggerTrainingResult {
  transformer::TransformerModel model;
  std::vector<TuningTrial> trials;
  /// The index in `trials` of the trial that produced `model`.
  std::size_t best = 0;
};

TaggerTrainingResult train_tagger(TrainingJob job);

/// Returns a hash of every input of `job` that can affect the trained tagger.
std::uint64_t compute_job_fingerprint(const TrainingJob& job);

}  // namespace vulnlore::tagger
