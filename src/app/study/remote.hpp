#pragma once

// Runs study cells on a `TaskExecutor`. Workers read the data at the same path and need no other
// file.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "app/study/runner.hpp"
#include "base/task_executor.hpp"

namespace vulnlore::study {

/// Submits up to `limit` unfinished cells of `design` to `executor`, and saves each result on
/// arrival.
void distribute_cells(const StudyDesign& design, const StudyRunner& runner, std::size_t limit,
                      const TaskExecutor& executor);

/// Executes the tasks of one study. Thread-safe; loads the data once.
class StudyWorker {
 public:
  /// `directory` stores temporary files.
  StudyWorker(std::filesystem::path directory, ExternalLearners external_learners);

  /// Throws if the data is missing on this machine or its hash differs.
  std::string execute_task(std::string_view task);

 private:
  std::filesystem::path directory_;
  ExternalLearners external_learners_;
  std::mutex mutex_;
  std::unique_ptr<StudyKind> kind_;
};

}  // namespace vulnlore::study
