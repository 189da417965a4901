#pragma once

// Training and data selection for one cell of a tagging study.

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "app/study/study_kind.hpp"
#include "ml/tagger/sentence_sampling.hpp"
#include "ml/tagger/tagger_training.hpp"

namespace vulnlore::study {

struct TaggingSettings {
  enum class Task { score, statistics, projection, support };

  Task task = Task::score;
  std::string encoder;
  std::string source = "memc";
  tagger::SampleSize sample;
  /// The number of sentences per target category for transfer learning; 0 disables it.
  std::size_t transfer_count = 0;
  /// If true, trains one tagger per category instead of one for all categories.
  bool per_category = false;
  bool tests_source = false;
  /// The StructShot support size, in mentions per kind; 0 disables StructShot.
  std::size_t shots = 0;
  /// The category on which support sets are compared.
  std::string category = "csrf";
  /// The number of additional source sentences used for self-training.
  std::size_t unlabeled = 0;
  std::string names;
  tagger::TaggerHyperparameters hyperparameters;
  tagger::TuningStrategy search = tagger::TuningStrategy::none;
  std::string device = "cpu";
  /// If true, the source tagger is cached for other cells.
  bool keep = true;
};

TaggingSettings parse_tagging_settings(const StudySettings& settings);

/// Returns the category names in `data`, sorted.
std::vector<std::string> list_categories(const std::filesystem::path& data);

class TaggingTrial {
 public:
  TaggingTrial(std::filesystem::path data, const StudyCell& cell, CellDirectories directories);

  struct Stage {
    transformer::TransformerModel model;
    /// The stage's labeled sentence counts and validation score.
    std::map<std::string, double> metadata;
  };

  /// `split` is "train", "valid" or "test".
  [[nodiscard]] std::vector<tagger::Sentence> read_split(const std::string& category,
                                                         const std::string& split) const;
  [[nodiscard]] tagger::SentenceSplit sample_category(const std::string& category,
                                                      tagger::SampleSize size) const;
  /// Returns all categories except the source.
  [[nodiscard]] std::vector<std::string> list_target_categories() const;

  [[nodiscard]] Stage fine_tune() const;
  [[nodiscard]] Stage train_transfer(const Stage& source,
                                     std::span<const std::string> categories) const;

  TaggingSettings settings;
  std::uint64_t seed;

 private:
  [[nodiscard]] Stage train_stage(tagger::TrainingJob job,
                                  const std::filesystem::path& cache_directory) const;

  std::filesystem::path data_;
  CellDirectories directories_;
};

}  // namespace vulnlore::study
