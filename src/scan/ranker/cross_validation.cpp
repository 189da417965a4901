#include "scan/ranker/cross_validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/hash.hpp"
#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "scan/features/aggregation.hpp"
#include "scan/ranker/ranker_trainer.hpp"

namespace vulnlore::ranker {
namespace {

using features::SignalGroup;
using Recalls = std::array<double, default_budgets.size()>;

constexpr std::size_t resample_count = 2000;

struct AblationVariant {
  std::string name;
  /// Selects the variant's signal groups; null for the baseline that ranks by line count.
  RankerTrainer::GroupFilter is_group_enabled;
};

std::vector<AblationVariant> make_ablation_variants() {
  std::vector<AblationVariant> all = {
      {"model", [](SignalGroup) { return true; }},
      {"length", {}},
      {"without history", [](SignalGroup group) { return !features::needs_history(group); }}};
  for (int i = 0; i < static_cast<int>(SignalGroup::count); ++i) {
    const auto excluded_group = static_cast<SignalGroup>(i);
    all.push_back({fmt::format("without {}", features::get_group_name(excluded_group)),
                   [=](SignalGroup group) { return group != excluded_group; }});
  }
  return all;
}

Recalls compute_recalls(const SnapshotExample& example, std::span<const features::Signals> signals,
                        const SignalModel* model) {
  const auto family = example.get_main_family();
  std::vector<float> scores;
  std::vector<float> lines;
  std::vector<std::size_t> fixed;
  for (const auto function : example.outermost) {
    if (example.languages[function]->family != family) continue;
    if (example.fixed.contains(function)) fixed.push_back(lines.size());
    lines.push_back(signals[function][features::Signal::line_count]);
    if (model != nullptr) scores.push_back(model->compute_score(signals[function]));
  }
  Recalls recalls{};
  for (std::size_t i = 0; i < recalls.size(); ++i) {
    const auto [effort, fraction] = default_budgets[i];
    const auto intervals = compute_effort_intervals(
        model != nullptr ? compute_review_priorities(scores, lines, effort) : lines, lines, effort);
    for (const auto function : fixed)
      recalls[i] += intervals[function].get_recall_at(fraction) / fixed.size();
  }
  return recalls;
}

/// Assigns projects to folds round-robin, stratified by language family.
std::map<std::string_view, std::size_t> assign_folds(std::span<const SnapshotExample> examples,
                                                     std::size_t fold_count, std::uint64_t seed) {
  std::map<std::pair<std::string_view, std::uint64_t>, std::string_view> shuffled;
  for (const auto& example : examples) {
    shuffled[{example.get_main_family(), hash_bytes(example.project, seed)}] = example.project;
  }
  std::map<std::string_view, std::size_t> fold_by_project;
  for (const auto& [key, project] : shuffled)
    fold_by_project.try_emplace(project, fold_by_project.size() % fold_count);
  if (fold_by_project.size() < fold_count) {
    throw Error(fmt::format("{} folds need as many projects, but the corpus has {}", fold_count,
                            fold_by_project.size()));
  }
  return fold_by_project;
}

ValidationResult summarize_recalls(
    std::string_view language, const std::string& ranker,
    const std::map<std::string_view, std::vector<Recalls>>& by_project, std::uint64_t seed) {
  const auto compute_mean_recalls = [&](std::span<const std::uint16_t> weights) {
    Recalls sums{};
    std::size_t project = 0;
    for (const auto& [name, snapshots] : by_project) {
      const double weight = weights.empty() ? 1 : weights[project++];
      for (const auto& recalls : snapshots) {
        for (std::size_t i = 0; i < sums.size(); ++i)
          sums[i] += weight * recalls[i] / snapshots.size() / by_project.size();
      }
    }
    return std::vector<std::optional<double>>(sums.begin(), sums.end());
  };
  return {std::string(language), ranker, by_project.size(),
          stats::compute_bootstrap_intervals(compute_mean_recalls, by_project.size(),
                                             resample_count, seed)};
}

}  // namespace

std::vector<ValidationResult> cross_validate_ranker(std::span<const SnapshotExample> examples,
                                                    std::size_t fold_count, std::uint64_t seed) {
  const auto fold_by_project = assign_folds(examples, fold_count, seed);
  const auto variants = make_ablation_variants();
  std::vector results(examples.size(), std::vector<Recalls>(variants.size()));
  Progress progress("Folds", fold_count);
  for (std::size_t fold = 0; fold < fold_count; ++fold, progress.advance()) {
    const auto is_held_out = [&](const SnapshotExample& example) {
      return fold_by_project.at(example.project) == fold;
    };
    std::vector<const SnapshotExample*> training_examples;
    for (const auto& example : examples) {
      if (!is_held_out(example)) training_examples.push_back(&example);
    }
    const RankerTrainer trainer(training_examples, seed);
    const auto ranker = trainer.fit_ranker();
    std::vector<SignalModel> models(variants.size());
    run_in_parallel(variants.size(), [&](std::size_t i) {
      if (variants[i].is_group_enabled)
        models[i] = trainer.fit_signal_model(variants[i].is_group_enabled);
    });
    run_in_parallel(examples.size(), [&](std::size_t example_index) {
      const auto& example = examples[example_index];
      if (!is_held_out(example)) return;
      auto signals = example.features.signals;
      add_word_signals(ranker.lexicon, ranker.word_weights, example.features, signals);
      for (std::size_t i = 0; i < variants.size(); ++i) {
        results[example_index][i] =
            compute_recalls(example, signals, variants[i].is_group_enabled ? &models[i] : nullptr);
      }
    });
  }

  std::map<std::pair<std::string_view, std::size_t>,
           std::map<std::string_view, std::vector<Recalls>>>
      grouped;
  for (std::size_t example_index = 0; example_index < examples.size(); ++example_index) {
    for (const auto language :
         {std::string_view("all"), examples[example_index].get_main_family()}) {
      for (std::size_t i = 0; i < variants.size(); ++i)
        grouped[{language, i}][examples[example_index].project].push_back(
            results[example_index][i]);
    }
  }
  std::vector<ValidationResult> summaries;
  summaries.reserve(grouped.size());
  for (const auto& [key, by_project] : grouped)
    summaries.push_back(summarize_recalls(key.first, variants[key.second].name, by_project, seed));
  return summaries;
}

}  // namespace vulnlore::ranker
