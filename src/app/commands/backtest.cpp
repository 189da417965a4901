#include "app/commands/backtest.hpp"

#include <array>
#include "app/commands/diagnostic_recorder.hpp"
#include "base/error.hpp"
#include "corpus/mining/fix_sources.hpp"
#include "scan/pipeline/known_fixes.hpp"

namespace vulnlore::commands {
namespace {

using evaluation::BacktestResult;
using evaluation::ranker_names;
using ranker::EffortUnit;

/// A keyword-matched commit that changes more functions is more likely a feature than a fix.
constexpr std::size_t max_functions_per_keyword_fix = 10;

constexpr std::array<ranker::EffortBudget, 7> budgets = {{{EffortUnit::functions, 0.01},
                                                          {EffortUnit::functions, 0.05},
                                                          {EffortUnit::functions, 0.1},
                                                          {EffortUnit::functions, 0.2},
                                                          {EffortUnit::lines, 0.05},
                                                          {EffortUnit::lines, 0.1},
                                                          {EffortUnit::lines, 0.2}}};

std::vector<RecallEstimate> compute_estimates(const BacktestResult& result, std::uint64_t seed) {
  std::vector<RecallEstimate> estimates;
  if (result.targets.empty()) return estimates;
  for (const auto budget : budgets) {
    for (std::size_t ranker = 0; ranker < ranker_names.size(); ++ranker) {
      estimates.push_back({budget, std::string(ranker_names[ranker]),
                           result.estimate_recall(ranker, budget, seed)});
    }
    estimates.push_back({budget, "chance", {.value = budget.fraction}});
  }
  return estimates;
}

}  // namespace

Result<BacktestSummary> run_backtest(const BacktestOptions& options) {
  DiagnosticRecorder recorder;
  const auto ranker = ranker::load_ranker(options.model);
  const auto repository = std::filesystem::is_directory(options.path)
                              ? git::Repository::discover(options.path)
                              : std::nullopt;
  if (!repository) throw Error(options.path, "backtest needs a git repository");

  const auto known_fixes = pipeline::read_known_fixes(options.fix_lists, *repository);
  evaluation::BacktestConfig plan{.tip = repository->resolve_revision(options.revision),
                                  .fixes = known_fixes.commits,
                                  .selection = options.selection,
                                  .max_snapshot_count = options.max_snapshots};
  if (options.fix_lists.empty()) {
    plan.max_functions_per_fix = max_functions_per_keyword_fix;
    for (const auto& commit : mining::find_security_fix_commits(*repository, plan.tip))
      plan.fixes.push_back(commit.id);
  }
  storage::Cache cache(!options.no_cache);
  // The scanner gives each snapshot only the fixes that precede the snapshot.
  ranker::Scanner scanner(ranker, cache, known_fixes.commits);
  BacktestSummary summary{.backtest = evaluation::run_backtest(*repository, plan, scanner),
                          .is_training_repository = evaluation::was_trained_on(ranker, *repository),
                          .has_keyword_fixes = options.fix_lists.empty()};
  summary.estimates = compute_estimates(summary.backtest, options.seed);
  const auto status = get_status(known_fixes.unreadable_count + summary.backtest.unreadable_count);
  return recorder.make_result(std::move(summary), status);
}

}  // namespace vulnlore::commands
