#include "scan/ranker/ranker_trainer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "base/parallel.hpp"
#include "ml/learners/logistic.hpp"

namespace vulnlore::ranker {
namespace {

using features::Signal;
using features::signal_count;

constexpr std::uint32_t word_fold_count = 5;
/// A term that occurs in fewer than 4 projects predicts the project rather than the label.
constexpr std::uint32_t min_projects_per_term = 4;
constexpr double word_l2 = 0.12;
constexpr double signal_l2 = 20;
/// Recall does not improve beyond 40 iterations.
constexpr learners::Convergence word_convergence = {.max_iterations = 40};

Lexicon build_lexicon(const RankerTrainingSet& training_set) {
  struct TermUsage {
    std::uint32_t row_count = 0;
    std::uint32_t project_count = 0;
    std::uint32_t last_project = UINT32_MAX;
  };
  std::unordered_map<index::TermHash, TermUsage> usage_by_term;
  for (const auto& row : training_set.rows) {
    for (const auto term : row.example->features.terms[row.function]) {
      auto& usage = usage_by_term[term];
      ++usage.row_count;
      if (std::exchange(usage.last_project, row.project) != row.project) ++usage.project_count;
    }
  }
  const auto min_project_count =
      std::min(min_projects_per_term, 1 + training_set.project_count / 4);
  std::vector<index::TermHash> hashes;
  for (const auto& [term, usage] : usage_by_term) {
    if (usage.project_count >= min_project_count) hashes.push_back(term);
  }
  std::ranges::sort(hashes);

  // Scales the IDF of a common term to about 1.
  constexpr float idf_scale = 4;
  std::vector<float> idf_values;
  idf_values.reserve(hashes.size());
  for (const auto term : hashes) {
    idf_values.push_back(
        std::log(static_cast<float>(training_set.rows.size() + 1) / usage_by_term[term].row_count) /
        idf_scale);
  }
  return {std::move(hashes), std::move(idf_values)};
}

/// Adds log length as a control column, so that term weights do not absorb function length.
learners::SparseMatrix build_word_matrix(const RankerTrainingSet& training_set,
                                         const Lexicon& lexicon) {
  constexpr float mean_log_lines = 2.5;
  const auto length_column = static_cast<std::uint32_t>(lexicon.size());
  learners::SparseMatrix rows(length_column + 1);
  std::vector<learners::Entry> entries;
  for (const auto& [example, function, project] : training_set.rows) {
    lexicon.encode_terms(example->features.terms[function], entries);
    const float lines = example->features.signals[function][Signal::line_count];
    entries.push_back({length_column, std::log(lines) - mean_log_lines});
    rows.add_row(entries);
  }
  return rows;
}

struct SignalScaling {
  float mean = 0;
  /// 1 / standard deviation, or 0 for a disabled or constant signal.
  float inverse_deviation = 0;
};

SignalScaling compute_signal_scaling(std::span<const features::Signals> rows, std::size_t signal) {
  double sum = 0;
  double sum_of_squares = 0;
  for (const auto& row : rows) {
    const double value = compute_signed_log(row.values[signal]);
    sum += value;
    sum_of_squares += value * value;
  }
  constexpr double min_variance = 1e-6;
  const double mean = sum / rows.size();
  const double variance = sum_of_squares / rows.size() - mean * mean;
  return {static_cast<float>(mean),
          variance > min_variance ? static_cast<float>(1 / std::sqrt(variance)) : 0};
}

std::vector<std::string> find_supported_families(const RankerTrainingSet& training_set) {
  constexpr std::size_t min_project_count = 5;
  constexpr std::size_t min_fix_count = 10;
  std::map<std::string_view, std::set<std::uint32_t>> projects;
  const SnapshotExample* previous = nullptr;
  for (const auto& [example, function, project] : training_set.rows) {
    if (std::exchange(previous, example) != example &&
        example->project_fix_count >= min_fix_count) {
      projects[example->get_main_family()].insert(project);
    }
  }
  std::vector<std::string> families;
  for (const auto& [family, family_projects] : projects) {
    if (family_projects.size() >= min_project_count) families.emplace_back(family);
  }
  return families;
}

}  // namespace

RankerTrainer::RankerTrainer(std::span<const SnapshotExample* const> examples, std::uint64_t seed)
    : training_set_(sample_training_set(examples, seed)),
      lexicon_(build_lexicon(training_set_)),
      signals_(training_set_.rows.size()) {
  fit_word_model();
}

void RankerTrainer::fit_word_model() {
  const auto rows = build_word_matrix(training_set_, lexicon_);
  const auto fold_count = std::min(word_fold_count, training_set_.project_count);
  // Index `fold_count` fits on all rows, as does every index if the set has only one project.
  run_in_parallel(fold_count + 1, [&](std::size_t fold) {
    const auto is_held_out = [&](std::size_t i) {
      return training_set_.rows[i].project % fold_count == fold;
    };
    auto targets = training_set_.targets;
    for (std::size_t i = 0; i < rows.get_row_count(); ++i) {
      if (fold_count > 1 && is_held_out(i)) targets.weights[i] = 0;
    }
    auto weights = learners::fit_logistic(rows, targets, word_l2, word_convergence).weights;
    weights.pop_back();
    if (fold == fold_count) word_weights_ = weights;

    std::vector<features::Signals> completed;
    for (std::size_t i = 0; i < rows.get_row_count(); ++i) {
      if (!is_held_out(i)) continue;
      const auto& [example, function, project] = training_set_.rows[i];
      if (i == 0 || training_set_.rows[i - 1].example != example) {
        completed = example->features.signals;
        add_word_signals(lexicon_, weights, example->features, completed);
      }
      signals_[i] = completed[function];
    }
  });
}

SignalModel RankerTrainer::fit_signal_model(const GroupFilter& is_group_enabled) const {
  std::array<SignalScaling, signal_count> scalings;
  for (std::size_t i = 0; i < signal_count; ++i) {
    if (is_group_enabled(features::get_signal_group(static_cast<Signal>(i))))
      scalings[i] = compute_signal_scaling(signals_, i);
  }
  learners::SparseMatrix rows(signal_count);
  std::array<learners::Entry, signal_count> entries;
  for (const auto& signals : signals_) {
    for (std::uint32_t i = 0; i < signal_count; ++i) {
      entries[i] = {i, (compute_signed_log(signals.values[i]) - scalings[i].mean) *
                           scalings[i].inverse_deviation};
    }
    rows.add_row(entries);
  }
  const auto fitted = learners::fit_logistic(rows, training_set_.targets, signal_l2);

  SignalModel model{.bias = fitted.bias + training_set_.log_odds_shift};
  for (std::size_t i = 0; i < signal_count; ++i) {
    model.weights.values[i] = fitted.weights[i] * scalings[i].inverse_deviation;
    model.bias -= model.weights.values[i] * scalings[i].mean;
  }
  return model;
}

Ranker RankerTrainer::fit_ranker() const {
  std::map<std::uint32_t, const SnapshotExample*> oldest;
  for (const auto& [example, function, project] : training_set_.rows) {
    auto*& oldest_example = oldest.try_emplace(project, example).first->second;
    if (example->as_of < oldest_example->as_of) oldest_example = example;
  }
  Ranker ranker{.lexicon = lexicon_,
                .word_weights = word_weights_,
                .with_history = fit_signal_model([](auto /*group*/) { return true; }),
                .without_history =
                    fit_signal_model([](auto group) { return !features::needs_history(group); }),
                .languages = find_supported_families(training_set_)};
  for (const auto& [project, example] : oldest) ranker.trained_on.push_back(example->commit);
  return ranker;
}

}  // namespace vulnlore::ranker
