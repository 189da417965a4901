#include "app/commands/evaluate.hpp"
#include "app/registry/declarations.hpp"
#include "app/report/evaluation_report.hpp"

namespace vulnlore::registry {
namespace {

void declare_evaluate_options(OptionSet& set, commands::EvaluateOptions& options) {
  set.add_option("FILE", options.predictions,
                 "CSV or JSON Lines with label and score, and optionally role, project and lines")
      .require_value()
      .allow_rows();
  set.add_option("--threshold", options.threshold, "Scores at or above this are flagged")
      .set_range(-1e300, 1e300)
      .set_placeholder("SCORE");
  set.add_option("--top", options.top_percent,
                 "Report the recall in this percentage of the functions")
      .set_range(0, 100)
      .set_placeholder("PERCENT");
  set.add_option("--budget", options.budget_percent,
                 "Report the recall in this percentage of the lines")
      .set_range(0, 100)
      .set_placeholder("PERCENT");
  set.add_option("--per-line", options.per_line, "Spend the budget in order of score / lines");
  set.add_option("--resamples", options.resample_count,
                 "Bootstrap resamples; 0 omits the intervals")
      .set_range(0, 100'000)
      .set_placeholder("N");
  set.add_output();
}

Status handle_evaluate(const commands::EvaluateOptions& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  const auto result = commands::evaluate_predictions(options);
  report::write_evaluation(destination, result.value, options);
  destination.commit();
  return result.status;
}

}  // namespace

void add_evaluate_command(Command& root) {
  root.add_command({"evaluate", "Evaluate any model's predictions against a ranking by length",
                    "vulnlore evaluate predictions.csv --format json"},
                   declare_evaluate_options, handle_evaluate);
}

}  // namespace vulnlore::registry
