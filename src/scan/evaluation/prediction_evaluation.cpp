#include "scan/evaluation/prediction_evaluation.hpp"

#include <algorithm>
#include <cmath>

#include "ml/stats/classification.hpp"

namespace vulnlore::evaluation {
namespace {

constexpr std::size_t min_project_count_for_resampling = 5;

/// Above 100,000 rows, scales `requested_count` down in proportion, to a minimum of one fifth.
std::size_t compute_resample_count(std::size_t row_count, std::size_t requested_count) {
  return std::clamp<std::size_t>(requested_count * 100'000 / std::max<std::size_t>(row_count, 1),
                                 requested_count / 5, requested_count);
}

struct Evaluator {
  std::span<const Prediction> rows;
  const EvaluationOptions& options;
  /// 0 selects resampling by function instead of by project.
  std::size_t project_count;

  [[nodiscard]] stats::Ranking make_ranking(auto get_score, auto get_cost) const {
    std::vector<stats::ScoredItem> items(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      items[i] = {get_score(rows[i]), get_cost(rows[i])};
      items[i].unit = project_count > 0 ? rows[i].project : i;
      items[i].is_positive = rows[i].is_positive;
    }
    return stats::Ranking(std::move(items));
  }

  [[nodiscard]] std::vector<stats::Estimate> estimate_metrics(const stats::Ranking& by_score,
                                                              const stats::Ranking& by_review_order,
                                                              double threshold,
                                                              std::size_t resample_count) const {
    const auto compute_statistics = [&](stats::Ranking::Weights weights) {
      const auto confusion = by_score.compute_confusion(threshold, weights);
      return std::vector{confusion.compute_precision(),
                         confusion.compute_recall(),
                         confusion.compute_f1(),
                         confusion.compute_mcc(),
                         by_score.compute_auc(weights),
                         by_score.compute_recall_within(options.top_percent / 100, weights),
                         has_line_counts() ? by_review_order.compute_recall_within(
                                                 options.budget_percent / 100, weights)
                                           : std::nullopt};
    };
    return stats::compute_bootstrap_intervals(compute_statistics,
                                              project_count > 0 ? project_count : rows.size(),
                                              resample_count, options.seed);
  }

  [[nodiscard]] bool has_line_counts() const { return rows.front().line_count > 0; }

  void add_results(std::string_view negatives, PredictionEvaluation& evaluation) const {
    const auto get_score = [](const Prediction& row) { return row.score; };
    const auto get_line_count = [](const Prediction& row) { return row.line_count; };
    const auto get_unit_cost = [](const Prediction& /*row*/) { return 1.0F; };
    const auto get_priority = [&](const Prediction& row) {
      return options.per_line && has_line_counts() ? row.score / row.line_count : row.score;
    };
    const auto by_score = make_ranking(get_score, get_unit_cost);
    const auto counts = by_score.compute_confusion(options.threshold);
    if (counts.actual == counts.total) return;
    const auto add_result = [&](std::string_view ranker, const stats::Ranking& order,
                                auto get_review_priority, double threshold) {
      evaluation.results.push_back(
          {negatives, ranker, counts.actual, counts.total - counts.actual,
           estimate_metrics(order, make_ranking(get_review_priority, get_line_count), threshold,
                            evaluation.resample_count)});
    };
    add_result("model", by_score, get_priority, options.threshold);
    if (!has_line_counts()) return;
    // The baseline predicts as many positives as the model, plus the rows tied at the cutoff.
    const auto by_length = make_ranking(get_line_count, get_unit_cost);
    add_result(
        "length", by_length, get_line_count,
        counts.predicted == 0 ? INFINITY : by_length.get_items()[counts.predicted - 1].score);
  }
};

}  // namespace

PredictionEvaluation evaluate_predictions(std::span<const Prediction> predictions,
                                          const EvaluationOptions& options) {
  std::size_t project_count = std::ranges::max(predictions, {}, &Prediction::project).project + 1;
  if (project_count < min_project_count_for_resampling) project_count = 0;
  PredictionEvaluation evaluation{
      .resamples_projects = project_count > 0,
      .resample_count = compute_resample_count(predictions.size(), options.resample_count)};
  Evaluator{predictions, options, project_count}.add_results("all", evaluation);
  for (const auto role : {diff::SampleRole::hard, diff::SampleRole::easy}) {
    std::vector<Prediction> subset;
    std::ranges::copy_if(predictions, std::back_inserter(subset), [&](const Prediction& row) {
      return row.is_positive || row.role == role;
    });
    Evaluator{subset, options, project_count}.add_results(diff::get_name(role), evaluation);
  }
  return evaluation;
}

}  // namespace vulnlore::evaluation
