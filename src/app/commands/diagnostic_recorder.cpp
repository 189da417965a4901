#include "app/commands/diagnostic_recorder.hpp"

namespace vulnlore::commands {

DiagnosticRecorder::DiagnosticRecorder()
    : context_(make_child_context([this](const Diagnostic& diagnostic) {
        if (diagnostic.severity == Severity::progress) return;
        const std::scoped_lock lock(mutex_);
        if (diagnostics_.size() < max_recorded_diagnostics) diagnostics_.push_back(diagnostic);
      })),
      scope_(&context_) {}

Status get_status(std::size_t unreadable_count, bool has_findings) {
  if (unreadable_count > 0) return Status::partial_input;
  return has_findings ? Status::findings : Status::success;
}

}  // namespace vulnlore::commands
