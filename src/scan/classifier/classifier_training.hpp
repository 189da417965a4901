#pragma once

// Trains a classifier on a corpus and serializes it.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "corpus/dataset/representation.hpp"
#include "corpus/dataset/sampling.hpp"
#include "ml/learners/search.hpp"
#include "ml/stats/classification.hpp"
#include "scan/classifier/linevul.hpp"

namespace vulnlore::classifier {

struct ClassifierTrainingOptions {
  dataset::ExampleFilter filter;
  dataset::Representation representation = dataset::Representation::ngrams;
  /// Defaults to 1:1:15, or the closest ratio that the corpus allows.
  std::optional<dataset::SamplingRatio> ratio;
  /// Defaults to `project`, or to `time` if fewer than ten projects have fixes.
  std::optional<dataset::SplitMethod> split_method;
  /// If `hyperparameters.learner` is null, all serializable learners are searched.
  learners::LearnerConfig hyperparameters;
  learners::SearchOptions search;
  LineVulHyperparameters linevul;
  /// Limit on the training set size; applies to LineVul only.
  std::size_t max_function_count = SIZE_MAX;
  bool no_cache = false;
  std::uint64_t seed = 0;
};

struct TrainedClassifier {
  std::vector<learners::Trial> leaderboard;
  /// Confusion matrix of the best trial on the 15% test set, which the search does not use.
  stats::ConfusionMatrix test;
  std::optional<double> test_auc;
  dataset::SamplingRatio ratio;
  std::size_t function_count = 0;
  /// Serialized model, refitted on the training and test sets after the test set was scored.
  std::string bytes;
};

TrainedClassifier train_classifier(storage::Database& corpus,
                                   const ClassifierTrainingOptions& options);

/// Returns the number of training functions.
std::size_t train_and_save_linevul(storage::Database& corpus,
                                   const ClassifierTrainingOptions& options,
                                   const std::filesystem::path& directory);

}  // namespace vulnlore::classifier
