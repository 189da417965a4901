#pragma once

// Interface for distributed execution. The caller defines the encoding of tasks and results; the
// executor handles transport and worker failures.

#include <cstddef>
#include <functional>
#include <span>
#include <string>

namespace vulnlore {

struct TaskResult {
  std::size_t task_index = 0;
  std::string result;
  /// Set instead of `result` if the task crashed every worker that attempted it.
  std::string error;
};

/// Executes all `tasks` and calls `on_result` as each one finishes. Calls are serialized.
using TaskExecutor = std::function<void(std::span<const std::string> tasks,
                                        const std::function<void(const TaskResult&)>& on_result)>;

}  // namespace vulnlore
