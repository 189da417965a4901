#include "ml/learners/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "ml/stats/classification.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::learners {
namespace {

constexpr std::size_t trials_per_round = 20;
constexpr std::size_t subsample_size = 2'000;
constexpr std::size_t halving_factor = 3;

class CrossValidator {
 public:
  CrossValidator(const Dataset& data, std::span<const std::uint8_t> folds, std::uint64_t seed)
      : data_(data), seed_(seed), training_(search_fold_count), held_out_(search_fold_count) {
    for (std::size_t fold = 0; fold < search_fold_count; ++fold) {
      std::size_t positive_count = 0;
      for (std::uint32_t row = 0; row < data.size(); ++row) {
        (folds[row] == fold ? held_out_ : training_)[fold].push_back(row);
        if (folds[row] == fold && data.is_positive(row)) ++positive_count;
      }
      if (positive_count == 0 || positive_count == held_out_[fold].size()) {
        throw Error(fmt::format("fold {} of {} has no {}; there are too few functions or projects",
                                fold + 1, search_fold_count,
                                positive_count == 0 ? "positives" : "negatives"));
      }
    }
  }

  /// Fits on a sample of the first fold's training rows.
  void fit_on_subsample(Trial& trial) const {
    auto rows = training_[0];
    stats::Random(seed_).shuffle_items(rows);
    rows.resize(std::min(rows.size(), subsample_size));
    run_guarded(trial, [&] { trial.mcc = evaluate_fold(0, rows, trial); });
  }

  void evaluate_folds(std::size_t fold_count, Trial& trial) const {
    run_guarded(trial, [&] {
      std::vector<double> fold_scores(fold_count - trial.fold_count);
      trial.margins.resize(data_.size());
      run_in_parallel(fold_scores.size(), [&](std::size_t i) {
        fold_scores[i] =
            evaluate_fold(trial.fold_count + i, training_[trial.fold_count + i], trial);
      });
      trial.mcc *= trial.fold_count;
      for (const double mcc : fold_scores) trial.mcc += mcc;
      trial.mcc /= trial.fold_count = fold_count;
    });
  }

 private:
  static void run_guarded(Trial& trial, auto operation) {
    try {
      if (trial.error_message.empty()) operation();
    } catch (const Error& error) {
      trial.error_message = error.what();
    }
  }

  double evaluate_fold(std::size_t fold, std::span<const std::uint32_t> training,
                       Trial& trial) const {
    const auto held_out = select_rows(data_, held_out_[fold]);
    const auto margins = compute_margins(
        fit_model(trial.config, select_rows(data_, training), seed_), held_out.rows);
    stats::ConfusionMatrix confusion;
    for (std::size_t i = 0; i < margins.size(); ++i) {
      if (std::isnan(margins[i])) throw Error("training diverged: a margin is NaN");
      confusion.add_prediction(held_out.is_positive(i), margins[i] > 0);
      if (!trial.margins.empty()) trial.margins[held_out_[fold][i]] = margins[i];
    }
    return confusion.compute_mcc().value_or(0);
  }

  const Dataset& data_;
  std::uint64_t seed_;
  std::vector<std::vector<std::uint32_t>> training_;
  std::vector<std::vector<std::uint32_t>> held_out_;
};

double sample_setting_value(const Setting& setting, stats::Random& random) {
  using enum Setting::Scale;
  const double min = setting.search_range.min;
  const double max = setting.search_range.max + (setting.is_integer() ? 1 : 0);
  const double value = setting.scale == log || setting.scale == log_integer
                           ? min * std::pow(max / min, random.draw_uniform())
                           : std::lerp(min, max, random.draw_uniform());
  // Rounded to two digits, so that the leaderboard's text reproduces the configuration exactly.
  return setting.is_integer() ? std::floor(value) : std::stod(fmt::format("{:.2g}", value));
}

/// Cycles through the learners. Once there is a `leader`, every second trial mutates it instead.
LearnerConfig propose_config(std::size_t trial_index, const SearchOptions& options,
                             const Trial* leader) {
  stats::Random random(options.seed, trial_index);
  const bool mutates_leader = leader != nullptr && trial_index % 2 == 0;
  const auto learner_index = leader == nullptr ? trial_index : trial_index / 2;
  auto config = mutates_leader
                    ? leader->config
                    : LearnerConfig{options.learners[learner_index % options.learners.size()],
                                    {},
                                    options.oversampling};
  for (const auto& setting : config.learner->settings) {
    const bool is_searched = setting.search_range.min < setting.search_range.max;
    if (is_searched && (!mutates_leader || random.draw_bernoulli(0.5))) {
      config.settings[std::string(setting.name)] = sample_setting_value(setting, random);
    }
  }
  return config;
}

void sort_trials(std::span<Trial> trials) {
  std::ranges::stable_sort(trials, std::greater(), [](const Trial& trial) {
    return std::tuple(trial.error_message.empty(), trial.fold_count, trial.mcc);
  });
}

}  // namespace

std::vector<Trial> search_hyperparameters(const Dataset& data, std::span<const std::uint8_t> folds,
                                          const SearchOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const auto has_time = [&] {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return !options.timeout_seconds || elapsed.count() < *options.timeout_seconds;
  };
  const CrossValidator validator(data, folds, options.seed);
  std::vector<Trial> leaderboard;
  for (std::size_t proposed_count = 0;
       proposed_count < options.trial_count && (leaderboard.empty() || has_time());) {
    const auto must_run = [&](std::size_t i) {
      return (i == 0 && leaderboard.empty()) || has_time();
    };
    std::vector<Trial> round(std::min(trials_per_round, options.trial_count - proposed_count));
    run_in_parallel(round.size(), [&](std::size_t i) {
      if (!must_run(i)) return;
      round[i].config = propose_config(proposed_count + i, options,
                                       leaderboard.empty() ? nullptr : &leaderboard.front());
      validator.fit_on_subsample(round[i]);
    });
    proposed_count += round.size();
    std::erase_if(round, [](const Trial& trial) { return trial.config.learner == nullptr; });
    auto survivor_count = round.size();
    for (const auto rung : {std::size_t{1}, search_fold_count}) {
      sort_trials(round);
      survivor_count = (survivor_count + halving_factor - 1) / halving_factor;
      run_in_parallel(survivor_count, [&](std::size_t i) {
        if (must_run(i)) validator.evaluate_folds(rung, round[i]);
      });
    }
    leaderboard.insert(leaderboard.end(), round.begin(), round.end());
    sort_trials(leaderboard);
    for (auto& trial : std::span(leaderboard).subspan(1)) trial.margins = std::vector<float>();
  }
  if (leaderboard.empty()) throw Error("a search needs at least one trial");
  validator.evaluate_folds(search_fold_count, leaderboard.front());
  if (!leaderboard.front().error_message.empty())
    throw Error("the search failed: " + leaderboard.front().error_message);
  return leaderboard;
}

Trial cross_validate(const LearnerConfig& config, const Dataset& data,
                     std::span<const std::uint8_t> folds, std::uint64_t seed) {
  Trial trial{config};
  CrossValidator(data, folds, seed).evaluate_folds(search_fold_count, trial);
  if (!trial.error_message.empty()) throw Error(trial.error_message);
  return trial;
}

}  // namespace vulnlore::learners
