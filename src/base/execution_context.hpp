#pragma once

// Lets the caller of a command receive its output and diagnostics, and cancel it.
// The context is thread-local; parallel loops propagate it to their worker threads.

#include <atomic>
#include <chrono>
#include <cstdio>
#include <functional>
#include "base/diagnostic.hpp"

namespace vulnlore {

struct ExecutionContext {
  /// Replaces standard output.
  std::FILE* output = stdout;
  /// Receives each diagnostic. May be called from any thread.
  std::function<void(const Diagnostic&)> on_diagnostic;
  std::chrono::milliseconds progress_interval = std::chrono::seconds(15);
  /// Also receives the diagnostics, and can also cancel.
  const ExecutionContext* parent = nullptr;
  std::atomic<bool> is_cancel_requested = false;
};

/// Returns a context that inherits the settings of this thread's context and adds a listener.
ExecutionContext make_child_context(std::function<void(const Diagnostic&)> on_diagnostic);

/// Returns null if none is installed. Diagnostics are then discarded.
ExecutionContext* get_execution_context();

/// Installs `context` as the current thread's context for the lifetime of the scope.
class ExecutionContextScope {
 public:
  explicit ExecutionContextScope(ExecutionContext* context);
  ExecutionContextScope(const ExecutionContextScope&) = delete;
  ExecutionContextScope& operator=(const ExecutionContextScope&) = delete;
  ~ExecutionContextScope();

 private:
  ExecutionContext* previous_;
};

/// Does not derive from `std::exception`, so that error handlers cannot swallow a cancellation.
struct Cancelled {};

/// Throws `Cancelled` if cancellation is requested. Parallel loops and `Progress::advance` call it.
void throw_if_cancelled();

}  // namespace vulnlore
