#pragma once

// Evaluates predictions against each kind of negative, with ranking by length as the baseline.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ml/stats/bootstrap.hpp"
#include "scan/evaluation/predictions.hpp"

namespace vulnlore::evaluation {

constexpr std::array<std::string_view, 7> metric_names = {
    "precision", "recall", "f1", "mcc", "auc", "recall_in_top", "recall_in_budget"};

struct EvaluationOptions {
  /// Scores greater than or equal to `threshold` are predicted positive.
  double threshold = 0.5;
  /// `top_percent` is a percentage of the functions, `budget_percent` a percentage of their lines.
  double top_percent = 10;
  double budget_percent = 20;
  /// Whether the line budget is spent in descending order of score per line instead of score.
  bool per_line = false;
  std::size_t resample_count = 1'000;
  std::uint64_t seed = 0;
};

struct RankerEvaluation {
  /// "all", "hard" or "easy".
  std::string_view negatives;
  /// "model" or "length".
  std::string_view ranker;
  std::size_t positive_count = 0;
  std::size_t negative_count = 0;
  /// One estimate for each element of `metric_names`.
  std::vector<stats::Estimate> metrics;
};

struct PredictionEvaluation {
  /// The first element is the model evaluated against all negatives.
  std::vector<RankerEvaluation> results;
  /// Functions within a project are correlated, so the bootstrap resamples projects if there are at
  /// least five.
  bool resamples_projects = false;
  std::size_t resample_count = 0;
};

PredictionEvaluation evaluate_predictions(std::span<const Prediction> predictions,
                                          const EvaluationOptions& options);

}  // namespace vulnlore::evaluation
