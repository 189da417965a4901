#pragma once

#include "base/execution_context.hpp"

namespace vulnlore::cli {

/// Prints this thread's diagnostics to standard error while in scope, unless the caller has
/// already installed an execution context. On a terminal, progress is one line that is redrawn.
class Console {
 public:
  Console();

 private:
  ExecutionContext context_;
  ExecutionContextScope scope_;
};

}  // namespace vulnlore::cli
