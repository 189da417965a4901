#include "app/commands/flows.hpp"
#include "app/registry/declarations.hpp"
#include "app/registry/shared_options.hpp"
#include "app/report/entry_point_report.hpp"
#include "app/report/flow_report.hpp"

namespace vulnlore::registry {
namespace {

/// Adds the program analysis options to `set` and returns the --since option.
const Option& add_program_options(OptionSet& set, commands::ProgramOptions& options,
                                  bool has_flows) {
  std::vector<std::string> gates = {"new-entry-point", "removed-guard"};
  if (has_flows) gates.insert(gates.begin(), "new-flow");
  add_source_options(set, options.source);
  set.add_option("--exported", options.exported,
                 "Also treat a library's exported functions as entry points");
  set.add_option("--rules", options.rule_directories,
                 "Add the rules in this directory; may be repeated")
      .reject_empty()
      .set_placeholder("DIR");
  const auto& since = set.add_option("--since", options.since,
                                     "Only changes since the merge base with this revision")
                          .reject_empty()
                          .set_placeholder("REVISION");
  set.add_option("--fail-on", options.fail_on,
                 "Exit with status 1 on this kind of change; may be repeated")
      .set_choices(std::move(gates))
      .require_any_of({since});
  add_cache_option(set, options.no_cache);
  return since;
}

void declare_entry_point_options(OptionSet& set, commands::ProgramOptions& options) {
  add_program_options(set, options, /*has_flows=*/false);
  set.add_output({Format::sarif});
}

Status handle_entry_points(const commands::ProgramOptions& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  const auto result = commands::list_entry_points(options);
  report::write_entry_points(destination, result.value, options);
  destination.commit();
  return result.status;
}

struct FlowsArguments : commands::FlowsOptions {
  std::string target;
};

void declare_flow_options(OptionSet& set, FlowsArguments& options) {
  const auto& since = add_program_options(set, options, /*has_flows=*/true);
  set.add_option("--top", options.top, "List the N most probable paths (default: all)")
      .set_range(1)
      .set_placeholder("N");
  const auto& cwe =
      set.add_option("--cwe", options.weaknesses,
                     "Only this weakness, such as CWE-89 or sql-injection; may be repeated")
          .set_placeholder("ID");
  set.add_option("--to", options.target,
                 "List the call paths from entry points to this line instead")
      .reject_empty()
      .set_placeholder("FILE:LINE")
      .exclude_options({since, cwe});
  set.add_output({Format::sarif});
}

Status handle_flows(const FlowsArguments& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  Status status{};
  if (options.target.empty()) {
    const auto result = commands::list_flows(options);
    report::write_flows(destination, result.value, options);
    status = result.status;
  } else {
    const auto result = commands::list_call_paths(options, options.target);
    report::write_call_paths(destination, result.value, options);
    status = result.status;
  }
  destination.commit();
  return status;
}

}  // namespace

void add_flow_commands(Command& root) {
  root.add_command(
      {"entry-points", "List the functions through which input enters, with their guards",
       "vulnlore entry-points . --format jsonl"},
      declare_entry_point_options, handle_entry_points);
  root.add_command({"flows", "Find paths from untrusted input to a sink",
                    "vulnlore flows . --cwe sql-injection --top 10"},
                   declare_flow_options, handle_flows);
}

}  // namespace vulnlore::registry
