#include <functional>

#include "app/commands/check.hpp"
#include "app/registry/declarations.hpp"
#include "app/registry/shared_options.hpp"
#include "app/report/check_report.hpp"
#include "app/report/extraction_report.hpp"

namespace vulnlore::registry {
namespace {

void declare_read_options(OptionSet& set, commands::ReadOptions& options) {
  add_advisory_input(set, options.input);
  set.add_option("--min-confidence", options.min_confidence,
                 "Report \"unknown\" below this confidence")
      .set_range(0, 1)
      .set_placeholder("P");
  set.add_output({Format::osv, Format::cve5});
}

Status handle_read(commands::ReadOptions& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  options.input.output_file = invocation.output.file;
  report::ExtractionWriter writer(destination);
  const auto result = commands::read_advisories(
      options, std::bind_front(&report::ExtractionWriter::write_extraction, &writer));
  destination.commit();
  return result.status;
}

struct CheckArguments : commands::CheckOptions {
  bool show_all = false;
};

void declare_check_options(OptionSet& set, CheckArguments& options) {
  add_advisory_input(set, options.input);
  set.add_option("--all", options.show_all,
                 "Show all findings in a table or a page, not only disagreements");
  set.add_option("--repo", options.repository,
                 "Also check that this repository's fixed versions contain the fix")
      .reject_empty()
      .set_placeholder("REPO");
  add_cache_option(set, options.no_cache);
  set.add_output({Format::html});
}

Status handle_check(CheckArguments& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  options.input.output_file = invocation.output.file;
  report::CheckWriter writer(destination, options.show_all);
  const auto result = commands::check_advisories(
      options, std::bind_front(&report::CheckWriter::write_finding, &writer));
  writer.finish(result.value);
  return result.status;
}

}  // namespace

void add_advisory_commands(Command& root) {
  root.add_command({"read", "Extract products and version ranges from advisory descriptions",
                    "vulnlore read CVE-2023-40225.json"},
                   declare_read_options, handle_read);
  root.add_command(
      {"check", "Find records that disagree with their descriptions or with each other",
       "vulnlore check cves/ nvd.json.gz --format html -o queue.html"},
      declare_check_options, handle_check);
}

}  // namespace vulnlore::registry
