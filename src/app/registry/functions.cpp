#include <functional>

#include "app/commands/functions.hpp"
#include "app/registry/declarations.hpp"
#include "app/registry/shared_options.hpp"
#include "app/report/coverage_report.hpp"
#include "app/report/function_report.hpp"
#include "base/logging.hpp"

namespace vulnlore::registry {
namespace {

void declare_functions_options(OptionSet& set, commands::FunctionsOptions& options) {
  add_source_options(set, options.source);
  set.add_option("--all-kinds", options.all_kinds, "Also list top-level code and templates");
  add_export_options(set, options.representations);
}

Status handle_functions(const commands::FunctionsOptions& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  report::set_function_columns(destination, options);
  const auto result = commands::list_functions(
      options, std::bind_front(report::write_function, std::ref(destination)));
  destination.commit();
  for (const auto& line :
       report::describe_coverage(result.value, "Found", options.source.list_skipped))
    log_info(line);
  return result.status;
}

}  // namespace

void add_functions_command(Command& root) {
  root.add_command({"functions", "List the functions in a repository or directory",
                    "vulnlore functions . --rev v1.2 --format jsonl"},
                   declare_functions_options, handle_functions);
}

}  // namespace vulnlore::registry
