#include "scan/classifier/classifier_training.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/logging.hpp"
#include "corpus/dataset/row_deduplication.hpp"
#include "ml/learners/logistic.hpp"
#include "ml/stats/random.hpp"
#include "scan/classifier/classifier.hpp"

namespace vulnlore::classifier {
namespace {

using Examples = std::span<const dataset::Example>;

constexpr double default_easy_ratio = 15;

double count_rows_with_role(diff::SampleRole role, Examples examples,
                            const dataset::RowIndices& rows) {
  return std::ranges::count(rows, role, [&](auto row) { return examples[row].role; });
}

/// Returns the ratio closest to the default that every element of `pools` can satisfy.
dataset::SamplingRatio compute_feasible_ratio(
    Examples examples, std::initializer_list<const dataset::RowIndices*> pools) {
  dataset::SamplingRatio ratio{1, default_easy_ratio};
  for (const auto* pool : pools) {
    const double positive_count =
        std::max(count_rows_with_role(diff::SampleRole::positive, examples, *pool), 1.0);
    if (count_rows_with_role(diff::SampleRole::hard, examples, *pool) == 0) ratio.hard = 0;
    ratio.easy = std::min(
        ratio.easy,
        std::floor(count_rows_with_role(diff::SampleRole::easy, examples, *pool) / positive_count));
  }
  return ratio;
}

std::set<std::uint32_t> collect_projects_with_fixes(Examples examples) {
  std::set<std::uint32_t> projects;
  for (const auto& example : examples) {
    if (example.is_positive()) projects.insert(example.project);
  }
  if (projects.empty()) throw Error("one class only: there are no positives");
  return projects;
}

dataset::SplitMethod choose_default_split_method(Examples examples) {
  constexpr std::size_t min_project_count = 2 * learners::search_fold_count;
  if (collect_projects_with_fixes(examples).size() >= min_project_count)
    return dataset::SplitMethod::project;
  log_warning(
      fmt::format("fewer than {} projects have fixes, so the split is by time, not by project",
                  min_project_count));
  return dataset::SplitMethod::time;
}

std::vector<std::string> collect_languages_with_fixes(Examples examples) {
  std::set<std::string> ids;
  for (const auto& example : examples) {
    if (example.is_positive()) ids.emplace(example.language->family);
  }
  return {ids.begin(), ids.end()};
}

double compute_log_odds(Examples examples, const dataset::RowIndices& rows) {
  const double positive_count = count_rows_with_role(diff::SampleRole::positive, examples, rows);
  return std::log(positive_count / (rows.size() - positive_count));
}

/// Platt scaling. The slope is clamped to be positive, which preserves the model's ranking.
Calibration fit_calibration(std::span<const float> margins, const learners::Targets& targets) {
  const auto [slope, offset] =
      learners::fit_platt_scaling(margins, targets, {.standardize = true, .min_slope = 0.01F});
  return {slope, offset};
}

/// Subsamples easy negatives, since parsing all takes longer than the hyperparameter search.
std::vector<dataset::Example> subsample_easy_negatives(Examples all_examples,
                                                       const ClassifierTrainingOptions& options) {
  constexpr double oversampling_factor = 6;
  constexpr double min_sample_count = 20'000;
  const auto rows = dataset::make_row_indices(all_examples);
  const double required_count =
      oversampling_factor * count_rows_with_role(diff::SampleRole::positive, all_examples, rows) *
      (options.ratio ? options.ratio->easy : default_easy_ratio);
  const double sampling_probability =
      std::max(required_count, min_sample_count) /
      std::max(count_rows_with_role(diff::SampleRole::easy, all_examples, rows), 1.0);
  stats::Random random(0);
  std::vector<dataset::Example> kept;
  std::ranges::copy_if(all_examples, std::back_inserter(kept),
                       [&](const dataset::Example& example) {
                         return example.role != diff::SampleRole::easy ||
                                random.draw_bernoulli(sampling_probability);
                       });
  return kept;
}

}  // namespace

TrainedClassifier train_classifier(storage::Database& corpus,
                                   const ClassifierTrainingOptions& options) {
  const auto all_examples = dataset::read_examples(corpus, options.filter);
  const auto split_method =
      options.split_method ? *options.split_method : choose_default_split_method(all_examples);
  storage::Cache cache(!options.no_cache);
  const dataset::FeatureStore features(corpus, subsample_easy_negatives(all_examples, options),
                                       cache);
  const auto examples = features.get_examples();
  const auto holdout = dataset::split_holdout(
      examples, dataset::select_distinct_rows(features, options.representation), split_method,
      options.seed);
  TrainedClassifier trained{.ratio = options.ratio.value_or(compute_feasible_ratio(
                                examples, {&holdout.training, &holdout.test}))};
  const auto training =
      dataset::sample_negatives(examples, holdout.training, trained.ratio, options.seed);
  const auto test = dataset::sample_negatives(examples, holdout.test, trained.ratio, options.seed);

  auto columns = features.make_columns(training, options.representation);
  const auto data = features.make_dataset(training, columns);
  const auto folds = dataset::assign_folds(examples, training, split_method, options.seed);
  trained.leaderboard = options.hyperparameters.learner == nullptr
                            ? learners::search_hyperparameters(data, folds, options.search)
                            : std::vector{learners::cross_validate(options.hyperparameters, data,
                                                                   folds, options.seed)};
  const auto& best_trial = trained.leaderboard.front();
  const auto ranking = dataset::rank_by_margin(
      examples, test,
      features.predict_margins(learners::fit_model(best_trial.config, data, options.seed), test,
                               columns));
  trained.test = ranking.compute_confusion(dataset::positive_margin_threshold);
  trained.test_auc = ranking.compute_auc();

  auto calibration = fit_calibration(best_trial.margins, data.targets);
  calibration.offset += compute_log_odds(all_examples, dataset::make_row_indices(all_examples)) -
                        compute_log_odds(examples, training);
  dataset::RowIndices combined_rows;
  std::ranges::merge(training, test, std::back_inserter(combined_rows));
  columns = features.make_columns(combined_rows, options.representation);
  trained.function_count = combined_rows.size();
  trained.bytes = serialize_classifier(
      learners::fit_model(best_trial.config, features.make_dataset(combined_rows, columns),
                          options.seed),
      columns, calibration, collect_languages_with_fixes(all_examples));
  return trained;
}

std::size_t train_and_save_linevul(storage::Database& corpus,
                                   const ClassifierTrainingOptions& options,
                                   const std::filesystem::path& directory) {
  transformer::check_replaceable(directory);
  const auto all_examples = dataset::read_examples(corpus, options.filter);
  const auto pool = dataset::make_row_indices(all_examples);
  const auto sampled_rows = dataset::sample_negatives(
      all_examples, pool, options.ratio.value_or(compute_feasible_ratio(all_examples, {&pool})),
      options.seed);
  const auto rows =
      dataset::subsample_rows(all_examples, sampled_rows, options.max_function_count, options.seed);
  const auto model =
      train_linevul(read_labeled_texts(corpus, all_examples, rows), options.linevul, options.seed);
  save_linevul(model,
               {.offset = static_cast<float>(compute_log_odds(all_examples, pool) -
                                             compute_log_odds(all_examples, rows))},
               collect_languages_with_fixes(all_examples), directory);
  return rows.size();
}

}  // namespace vulnlore::classifier
