#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/result.hpp"
#include "app/study/external_learner.hpp"
#include "app/study/study_report.hpp"
#include "base/task_executor.hpp"

namespace vulnlore::commands {

struct StudyOptions {
  std::filesystem::path design;
  std::filesystem::path output;
  /// Overrides the design's data path.
  std::filesystem::path data;
  /// The experiments to run; empty runs all. The report always covers all experiments.
  std::vector<std::string> only;
  std::optional<std::size_t> max_cells;

  std::uint64_t seed = 0;
  study::ExternalLearners external_learners;
  /// If empty, cells run in this process.
  TaskExecutor executor;
};

struct ExperimentCells {
  std::string experiment;
  std::vector<study::StudyCell> cells;
};

/// Returns the cells of the selected experiments with their states, without running any.
Result<std::vector<ExperimentCells>> list_study_cells(const StudyOptions& options);

/// Runs the unfinished cells and writes the report files in `options.output`.
Result<study::CellCounts> run_study(const StudyOptions& options);

}  // namespace vulnlore::commands
