#include "base/execution_context.hpp"

#include <utility>

namespace vulnlore {
namespace {

thread_local ExecutionContext* thread_context = nullptr;

}  // namespace

ExecutionContext* get_execution_context() { return thread_context; }

ExecutionContextScope::ExecutionContextScope(ExecutionContext* context)
    : previous_(std::exchange(thread_context, context)) {}

ExecutionContextScope::~ExecutionContextScope() { thread_context = previous_; }

ExecutionContext make_child_context(std::function<void(const Diagnostic&)> on_diagnostic) {
  if (thread_context == nullptr) return {.on_diagnostic = std::move(on_diagnostic)};
  return {thread_context->output, std::move(on_diagnostic), thread_context->progress_interval,
          thread_context};
}

void throw_if_cancelled() {
  for (const auto* context = thread_context; context != nullptr; context = context->parent) {
    if (context->is_cancel_requested) throw Cancelled();
  }
}

}  // namespace vulnlore
