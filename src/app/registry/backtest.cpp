#include "app/commands/backtest.hpp"
#include "app/registry/declarations.hpp"
#include "app/registry/shared_options.hpp"
#include "app/report/backtest_report.hpp"

namespace vulnlore::registry {
namespace {

void declare_backtest_options(OptionSet& set, commands::BacktestOptions& options) {
  set.add_option("PATH", options.path, "A work tree or a bare repository (default: .)");
  set.add_option("--rev", options.revision, "Take snapshots from this commit's history")
      .set_placeholder("REVISION");
  set.add_option("--fixes", options.fix_lists,
                 "A fix list or advisories (default: detected from commit messages)")
      .set_placeholder("FILE");
  set.add_option("--model", options.model, "A model created by train (default: the bundled model)")
      .set_placeholder("FILE");
  set.add_option("--snapshots", options.max_snapshots, "Rank at most the N latest snapshots")
      .set_range(1)
      .set_placeholder("N");
  add_selection_options(set, options.selection);
  add_cache_option(set, options.no_cache);
  set.add_output({Format::html});
}

Status handle_backtest(const commands::BacktestOptions& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  const auto result = commands::run_backtest(options);
  report::write_backtest(destination, result.value);
  destination.commit();
  return result.status;
}

}  // namespace

void add_backtest_command(Command& root) {
  root.add_command({"backtest", "Measure the ranking's recall on a repository's own history",
                    "vulnlore backtest . --fixes fixes.csv --format html -o backtest.html"},
                   declare_backtest_options, handle_backtest);
}

}  // namespace vulnlore::registry
