#include "scan/evaluation/backtest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "corpus/mining/snapshots.hpp"
#include "source/diff/changed_functions.hpp"

namespace vulnlore::evaluation {
namespace {

using ranker::EffortUnit;

constexpr std::size_t resample_count = 2000;

std::vector<store::Fix> read_fix_changes(const git::Repository& repository,
                                         const BacktestConfig& config,
                                         std::size_t& unreadable_count) {
  std::vector<store::Fix> fixes(config.fixes.size());
  std::atomic<std::size_t> failure_count = 0;
  Progress progress("Reading fixes", fixes.size());
  run_in_parallel(fixes.size(), [&](std::size_t i) {
    try {
      auto changes = diff::find_changed_functions(repository, config.fixes[i], syntax::Units::all);
      if (changes.pairs.size() <= config.max_functions_per_fix) {
        fixes[i] = {config.fixes[i], changes.commit.time, std::move(changes.pairs)};
      }
    } catch (const Error& error) {
      log_warning(fmt::format("{}: {}", config.fixes[i].to_hex(), error.what()));
      ++failure_count;
    }
    progress.advance();
  });
  unreadable_count = failure_count;
  return fixes;
}

/// Effort intervals of the outermost functions of a ranking, for each of `ranker_names`.
class RankerOrders {
 public:
  explicit RankerOrders(const ranker::Ranking& ranking) : ranking_(ranking) {
    std::vector<float> scores;
    std::vector<float> lines;
    std::vector<float> changes;
    for (std::size_t i = 0; i < ranking.scores.size(); ++i) {
      if (ranking.get_summary(i).is_nested) continue;
      by_path_[ranking.get_file(i).path].push_back({i, scores.size()});
      scores.push_back(ranking.scores[i]);
      lines.push_back(ranking.get_summary(i).get_line_count());
      changes.push_back(ranking.features.signals[i][features::Signal::change_count]);
    }
    for (const auto effort : {EffortUnit::functions, EffortUnit::lines}) {
      const auto column = static_cast<std::size_t>(effort);
      intervals_[0][column] = ranker::compute_effort_intervals(
          ranker::compute_review_priorities(scores, lines, effort), lines, effort);
      intervals_[1][column] = ranker::compute_effort_intervals(lines, lines, effort);
      intervals_[2][column] = ranker::compute_effort_intervals(changes, lines, effort);
    }
  }

  /// Returns the target for `fixed` and the start line of its outermost enclosing function.
  [[nodiscard]] std::pair<BacktestTarget, std::uint32_t> locate_target(
      const store::FixedLater& fixed) const {
    const auto file = by_path_.find(fixed.path);
    if (file == by_path_.end()) return {{}, fixed.start_line};
    const auto found = std::ranges::partition_point(file->second, [&](const auto& indices) {
      return ranking_.get_summary(indices.function).end_line < fixed.end_line;
    });
    if (found == file->second.end()) return {{}, fixed.start_line};
    const auto start_line = ranking_.get_summary(found->function).start_line;
    if (start_line > fixed.start_line) return {{}, fixed.start_line};
    BacktestTarget target{.was_ranked = true};
    for (std::size_t ranker = 0; ranker < intervals_.size(); ++ranker) {
      target.intervals[ranker] = {intervals_[ranker][0][found->outermost],
                                  intervals_[ranker][1][found->outermost]};
    }
    return {target, start_line};
  }

 private:
  struct FunctionIndices {
    std::size_t function;
    std::size_t outermost;
  };

  const ranker::Ranking& ranking_;
  /// In source order, so both start and end lines are ascending.
  std::map<std::string_view, std::vector<FunctionIndices>> by_path_;
  std::array<std::array<std::vector<stats::EffortInterval>, 2>, ranker_names.size()> intervals_;
};

}  // namespace

double BacktestResult::compute_recall(std::size_t ranker, ranker::EffortBudget budget,
                                      std::span<const std::uint16_t> fix_weights) const {
  double recalled_weight = 0;
  double total_weight = 0;
  for (const auto& target : targets) {
    const double weight = fix_weights.empty() ? 1 : fix_weights[target.fix_index];
    const auto& interval = target.intervals[ranker][static_cast<std::size_t>(budget.effort)];
    if (target.was_ranked) recalled_weight += weight * interval.get_recall_at(budget.fraction);
    total_weight += weight;
  }
  return recalled_weight / total_weight;
}

stats::Estimate BacktestResult::estimate_recall(std::size_t ranker, ranker::EffortBudget budget,
                                                std::uint64_t seed) const {
  const auto compute_statistic = [&](std::span<const std::uint16_t> weights) {
    return std::vector<std::optional<double>>{compute_recall(ranker, budget, weights)};
  };
  return stats::compute_bootstrap_intervals(compute_statistic, fix_count, resample_count, seed)
      .front();
}

BacktestResult run_backtest(const git::Repository& repository, const BacktestConfig& config,
                            ranker::Scanner& scanner) {
  BacktestResult result;
  auto snapshots = mining::create_snapshots(
      repository, config.tip, read_fix_changes(repository, config, result.unreadable_count));
  snapshots.erase(snapshots.begin(),
                  snapshots.end() - std::min(snapshots.size(), config.max_snapshot_count));

  auto selection = config.selection;
  selection.units = syntax::Units::all;
  std::map<git::ObjectId, std::size_t> fix_indices;
  Progress progress("Ranking snapshots", snapshots.size());
  for (const auto& snapshot : snapshots) {
    const auto ranking = scanner.rank_codebase(
        codebase::Codebase::open_commit(repository, snapshot.commit, selection));
    const RankerOrders orders(ranking);
    std::set<std::pair<std::string_view, std::uint32_t>> seen;
    for (const auto& fixed : snapshot.fixed_later) {
      auto [target, line] = orders.locate_target(fixed);
      if (!seen.emplace(fixed.path, line).second) continue;
      target.fix_index = fix_indices.try_emplace(fixed.fix, fix_indices.size()).first->second;
      result.targets.push_back(target);
    }
    result.snapshot_times.push_back(snapshot.as_of);
    progress.advance();
  }
  result.fix_count = fix_indices.size();
  return result;
}

bool was_trained_on(const ranker::Ranker& ranker, const git::Repository& repository) {
  return std::ranges::any_of(ranker.trained_on,
                             [&](const auto& commit) { return repository.has_object(commit); });
}

}  // namespace vulnlore::evaluation
