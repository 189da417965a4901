#include "base/logging.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/execution_context.hpp"
#include "base/text.hpp"

namespace vulnlore {
namespace {

std::chrono::milliseconds get_report_interval() {
  const auto* context = get_execution_context();
  return context != nullptr ? context->progress_interval : std::chrono::hours(1);
}

void emit_diagnostic(Severity severity, std::string_view message) {
  const Diagnostic diagnostic{severity, escape_control_characters(message)};
  for (const auto* context = get_execution_context(); context != nullptr;
       context = context->parent) {
    if (context->on_diagnostic) context->on_diagnostic(diagnostic);
  }
}

}  // namespace

void log_info(std::string_view message) { emit_diagnostic(Severity::info, message); }

void log_warning(std::string_view message) { emit_diagnostic(Severity::warning, message); }

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)), total_(total), next_report_(Clock::now() + get_report_interval()) {}

Progress::~Progress() { emit_diagnostic(Severity::progress, ""); }

void Progress::advance(std::size_t step_count) {
  throw_if_cancelled();
  const auto completed = completed_ += step_count;
  const auto now = Clock::now();
  auto due = next_report_.load();
  if (now < due || !next_report_.compare_exchange_strong(due, now + get_report_interval())) return;

  auto line = fmt::format("{}: {}", label_, fmt::group_digits(completed));
  if (total_ > 0)
    line += fmt::format(" of {} ({}%)", fmt::group_digits(total_), 100 * completed / total_);
  emit_diagnostic(Severity::progress, line);
}

}  // namespace vulnlore
