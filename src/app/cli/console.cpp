#include "app/cli/console.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <mutex>

namespace vulnlore::cli {
namespace {

bool is_terminal() {
  static const bool result = isatty(STDERR_FILENO) == 1;
  return result;
}

void print_diagnostic(const Diagnostic& diagnostic) {
  static std::mutex mutex;
  static bool is_line_unterminated = false;
  const bool is_progress = diagnostic.severity == Severity::progress;
  auto text = diagnostic.format_line();
  if (!is_progress || (!is_terminal() && !text.empty())) text += '\n';

  const std::scoped_lock lock(mutex);
  if (is_line_unterminated) std::fputs("\r\x1b[K", stderr);
  std::fputs(text.c_str(), stderr);
  is_line_unterminated = !text.empty() && !text.ends_with('\n');
}

}  // namespace

Console::Console()
    : context_{.on_diagnostic = print_diagnostic},
      scope_(get_execution_context() != nullptr ? get_execution_context() : &context_) {
  if (is_terminal()) context_.progress_interval = std::chrono::milliseconds(200);
}

}  // namespace vulnlore::cli
