#include <functional>
#include <optional>

#include "app/commands/locate.hpp"
#include "app/registry/declarations.hpp"
#include "app/registry/shared_options.hpp"
#include "app/report/locate_report.hpp"

namespace vulnlore::registry {
namespace {

/// The defaults of --top and --min-confidence depend on the format.
struct LocateArguments : commands::LocateOptions {
  std::optional<std::size_t> top;
  std::optional<double> confidence;
};

void declare_locate_options(OptionSet& set, LocateArguments& options) {
  set.add_option("REPO", options.repository, "A work tree or a bare repository").require_value();
  add_advisory_input(set, options.input);
  set.add_option("--top", options.top, "Candidates per advisory (default: 10, or 3 in a table)")
      .set_range(1)
      .set_placeholder("N");
  set.add_option("--min-confidence", options.confidence,
                 "Omit candidates below this confidence (default: 0, or 0.5 in csv)")
      .set_range(0, 1)
      .set_placeholder("P");
  set.add_option("--weights", options.weights,
                 "Weights created by train-locator (default: the bundled weights)")
      .set_placeholder("FILE");
  add_cache_option(set, options.no_cache);
  set.add_output();
}

Status handle_locate(LocateArguments& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  constexpr std::size_t default_table_top = 3;
  const auto format = destination.get_format();
  options.max_candidates =
      options.top.value_or(format == Format::table ? default_table_top : options.max_candidates);
  // CSV output is read as a fix list without review, so its default excludes uncertain commits.
  options.min_confidence =
      options.confidence.value_or(format == Format::csv ? locate::confidence_threshold : 0);
  options.removes_duplicate_merges = format == Format::csv;
  options.input.output_file = invocation.output.file;
  report::LocateWriter writer(destination);
  const auto result = commands::locate_fixes(
      options, std::bind_front(&report::LocateWriter::write_advisory, &writer));
  writer.finish(result.value);
  return result.status;
}

void declare_train_locator_options(OptionSet& set, commands::TrainLocatorOptions& options) {
  set.add_option("CASES", options.cases,
                 "CSV or JSON Lines with description, repository and fix_commits")
      .require_value()
      .allow_rows();
  set.add_option("--repos", options.clones.directory, "Clones at DIR/owner/name")
      .require_value()
      .set_placeholder("DIR");
  set.add_option("--offline", options.clones.offline, "Do not clone");
  add_cache_option(set, options.no_cache);
  set.add_output_path(options.output, "The weights file to write")
      .require_value()
      .set_placeholder("FILE");
}

Status handle_train_locator(const commands::TrainLocatorOptions& options,
                            const Invocation& /*invocation*/) {
  const auto result = commands::train_locator(options);
  report::log_locator_training(result.value);
  return result.status;
}

}  // namespace

void add_locate_commands(Command& root) {
  root.add_command({"locate", "Find the commits and functions that fixed each advisory",
                    "vulnlore locate libarchive advisories/ --format csv -o fixes.csv"},
                   declare_locate_options, handle_locate);
  root.add_command({"train-locator", "Train locate's weights on advisories with known fixes",
                    "vulnlore train-locator cases.jsonl --repos clones -o locator.model"},
                   declare_train_locator_options, handle_train_locator);
}

}  // namespace vulnlore::registry
