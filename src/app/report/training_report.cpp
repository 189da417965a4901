#include "app/report/training_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "app/report/presentation.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

std::string format_metric(std::optional<double> value) {
  return value ? fmt::format("{:.3f}", *value) : "undefined";
}

}  // namespace

void write_ranker_training(Destination& destination,
                           const commands::RankerTrainingSummary& summary) {
  if (const auto& training_set = summary.training_set) {
    log_info(fmt::format("Trained on {} of {}, with {}",
                         format_count(training_set->snapshot_count, "snapshot"),
                         format_count(training_set->project_count, "project"),
                         format_count(training_set->fixed_function_count, "later-fixed function")));
  }
  if (!summary.validation) return;
  destination.set_columns({"language", "projects", "ranker", "r10", "r10_low", "r10_high", "l20",
                           "l20_low", "l20_high"});
  for (const auto& result : *summary.validation) {
    std::vector<table::Cell> row = {result.language, result.project_count, result.ranker};
    for (const auto& [value, low, high] : result.recalls) {
      for (const auto recall : {value, low, high})
        row.emplace_back(round_to_decimals(recall.value_or(NAN), 3));
    }
    destination.write_row(std::move(row));
  }
  destination.commit();
}

void write_classifier_training(Destination& destination,
                               const classifier::TrainedClassifier& trained) {
  const auto function_count = format_count(trained.function_count, "function");
  if (trained.leaderboard.empty()) return log_info("Trained on " + function_count);
  destination.set_columns({"rank", "mcc", "folds", "learner", "failure"});
  for (std::size_t rank = 0; const auto& trial : trained.leaderboard) {
    destination.write_row(
        {++rank, trial.error_message.empty() ? round_to_decimals(trial.mcc, 4) : NAN,
         trial.fold_count, learners::format_learner_config(trial.config), trial.error_message});
  }
  destination.commit();
  log_info(fmt::format("On {} held out from the search, at {}: MCC {}, F1 {}, AUC {}",
                       format_count(trained.test.total, "function"),
                       dataset::format_ratio(trained.ratio),
                       format_metric(trained.test.compute_mcc()),
                       format_metric(trained.test.compute_f1()), format_metric(trained.test_auc)));
  log_info(fmt::format("Saved {}, trained on {}", trained.leaderboard.front().config.learner->name,
                       function_count));
}

}  // namespace vulnlore::report
