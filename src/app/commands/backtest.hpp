#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "app/commands/result.hpp"
#include "scan/evaluation/backtest.hpp"
#include "source/codebase/codebase.hpp"

namespace vulnlore::commands {

struct BacktestOptions {
  std::filesystem::path path = ".";
  std::string revision = "HEAD";
  codebase::FileSelection selection;
  /// If empty, fixes are detected from commit messages.
  std::vector<std::filesystem::path> fix_lists;
  std::filesystem::path model;
  std::size_t max_snapshots = 10;
  bool no_cache = false;
  std::uint64_t seed = 0;
};

struct RecallEstimate {
  ranker::EffortBudget budget;
  std::string ranker;
  stats::Estimate recall;
};

struct BacktestSummary {
  evaluation::BacktestResult backtest;
  /// One estimate per budget and ranker, plus a random baseline. Empty if there is no target.
  std::vector<RecallEstimate> estimates;
  /// True if the model was trained on this repository, which makes `estimates` optimistic.
  bool is_training_repository = false;
  bool has_keyword_fixes = false;
};

Result<BacktestSummary> run_backtest(const BacktestOptions& options);

}  // namespace vulnlore::commands
