#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "app/commands/result.hpp"
#include "scan/classifier/classifier_training.hpp"

namespace vulnlore::commands {

/// Options of `train` that fit a per-function classifier instead of the ranker.
struct TrainClassifierOptions {
  std::filesystem::path corpus;
  /// The output model path: a file, or a directory for LineVul.
  std::filesystem::path model;
  bool auto_search = false;
  /// A learner name with hyperparameters, or "linevul".
  std::string learner;
  std::string ratio;
  std::string split_by;
  std::optional<std::size_t> trials;
  std::optional<std::size_t> max_functions;
  classifier::ClassifierTrainingOptions plan;

  [[nodiscard]] bool is_enabled() const { return auto_search || !learner.empty(); }
};

/// Saves the model. For LineVul, only `function_count` of the result is set.
Result<classifier::TrainedClassifier> train_classifier(const TrainClassifierOptions& options);

}  // namespace vulnlore::commands
