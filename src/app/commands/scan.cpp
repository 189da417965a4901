#include "app/commands/scan.hpp"
#include "app/commands/diagnostic_recorder.hpp"
#include "base/atomic_output.hpp"

namespace vulnlore::commands {
namespace {

pipeline::ScanRequest make_scan_request(const ScanOptions& options) {
  pipeline::ScanRequest request{.path = options.source.path,
                                .revision = options.source.revision,
                                .selection = options.source.selection,
                                .model = options.model,
                                .fix_lists = options.fix_lists,
                                .base_revision = options.since,
                                .rows = {.all = options.all,
                                         .top = options.top,
                                         .budget = options.budget,
                                         .include_marked = options.show_marked,
                                         .is_interactive = options.is_interactive},
                                .use_marks = !options.no_marks,
                                .use_settings = !options.no_settings,
                                .use_cache = !options.no_cache};
  for (const auto& gate : options.fail_on) request.gates.add_gate(gate);
  if (request.gates.reverted_fix && options.since.empty()) {
    throw Error("--fail-on reverted-fix needs --since");
  }
  return request;
}

}  // namespace

Result<std::unique_ptr<pipeline::ScanResult>> run_scan(const ScanOptions& options) {
  DiagnosticRecorder recorder;
  auto plan = pipeline::make_scan_plan(make_scan_request(options));
  if (const auto& root = plan.codebase.get_root(); !root.empty()) {
    check_output_is_not_input(root / marks::marks_file.name, options.output_file);
    check_output_is_not_input(root / marks::settings_file.name, options.output_file);
  }
  auto result = std::make_unique<pipeline::ScanResult>(std::move(plan));
  const auto status =
      get_status(result->count_invalid_inputs(), !result->get_review().failures.empty());
  return recorder.make_result(std::move(result), status);
}

}  // namespace vulnlore::commands
