#pragma once

#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "app/commands/result.hpp"
#include "base/execution_context.hpp"

namespace vulnlore::commands {

/// Records the diagnostics of this thread and its parallel loops during a command. The enclosing
/// execution context still receives each diagnostic immediately, so logging is not delayed.
class DiagnosticRecorder {
 public:
  DiagnosticRecorder();

  template <class Value>
  Result<Value> make_result(Value value, Status status = Status::success) {
    const std::scoped_lock lock(mutex_);
    return {std::move(value), status, std::move(diagnostics_)};
  }

 private:
  std::mutex mutex_;
  std::vector<Diagnostic> diagnostics_;
  ExecutionContext context_;
  ExecutionContextScope scope_;
};

/// Unreadable input takes precedence over findings, because the findings may be incomplete.
Status get_status(std::size_t unreadable_count, bool has_findings = false);

}  // namespace vulnlore::commands
