#pragma once

#include <cstdint>
#include <filesystem>

#include "app/commands/result.hpp"
#include "scan/evaluation/prediction_evaluation.hpp"

namespace vulnlore::commands {

struct EvaluateOptions : evaluation::EvaluationOptions {
  std::filesystem::path predictions;
};

Result<evaluation::PredictionEvaluation> evaluate_predictions(const EvaluateOptions& options);

}  // namespace vulnlore::commands
