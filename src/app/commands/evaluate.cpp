#include "app/commands/evaluate.hpp"

#include "app/commands/diagnostic_recorder.hpp"

namespace vulnlore::commands {

Result<evaluation::PredictionEvaluation> evaluate_predictions(const EvaluateOptions& options) {
  DiagnosticRecorder recorder;
  return recorder.make_result(
      evaluation::evaluate_predictions(evaluation::read_predictions(options.predictions), options));
}

}  // namespace vulnlore::commands
