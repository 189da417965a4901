#pragma once

// Ranks historical revisions of a repository and measures the ranks of the functions that were
// fixed later.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ml/stats/bootstrap.hpp"
#include "scan/ranker/effort.hpp"
#include "scan/ranker/ranking.hpp"

namespace vulnlore::evaluation {

/// The model and two baselines: descending length and descending change count.
constexpr std::array<std::string_view, 3> ranker_names = {"model", "length", "churn"};

/// A function that was fixed after a snapshot.
struct BacktestTarget {
  /// Zero-based index of the fix.
  std::size_t fix_index = 0;
  /// Indexed by ranker, then by effort unit.
  std::array<std::array<stats::EffortInterval, 2>, ranker_names.size()> intervals;
  /// False if the scan excluded the function, which counts as a miss for every ranker.
  bool was_ranked = false;
};

struct BacktestResult {
  /// In ascending order.
  std::vector<Timestamp> snapshot_times;
  std::vector<BacktestTarget> targets;
  /// Number of fixes that changed a function of at least one snapshot.
  std::size_t fix_count = 0;
  /// Number of fixes that failed to load; each is logged as a warning.
  std::size_t unreadable_count = 0;

  /// Returns the fraction of `targets` that `ranker` reaches within `budget`.
  [[nodiscard]] double compute_recall(std::size_t ranker, ranker::EffortBudget budget,
                                      std::span<const std::uint16_t> fix_weights = {}) const;
  /// Returns the recall with a bootstrap interval. Resamples fixes, because the targets of one fix
  /// are correlated.
  [[nodiscard]] stats::Estimate estimate_recall(std::size_t ranker, ranker::EffortBudget budget,
                                                std::uint64_t seed) const;
};

struct BacktestConfig {
  git::ObjectId tip;
  std::vector<git::ObjectId> fixes;
  codebase::FileSelection selection;
  /// The most recent snapshots are kept.
  std::size_t max_snapshot_count = 0;
  /// Fixes that change more functions are skipped.
  std::size_t max_functions_per_fix = SIZE_MAX;
};

BacktestResult run_backtest(const git::Repository& repository, const BacktestConfig& config,
                            ranker::Scanner& scanner);

/// Returns true if `repository` contains a commit of `ranker.trained_on`.
bool was_trained_on(const ranker::Ranker& ranker, const git::Repository& repository);

}  // namespace vulnlore::evaluation
