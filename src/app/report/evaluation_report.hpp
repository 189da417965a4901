#pragma once

#include "app/report/destination.hpp"
#include "scan/evaluation/prediction_evaluation.hpp"

namespace vulnlore::report {

void write_evaluation(Destination& destination, const evaluation::PredictionEvaluation& evaluation,
                      const evaluation::EvaluationOptions& options);

}  // namespace vulnlore::report
