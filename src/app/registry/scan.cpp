#include "app/commands/scan.hpp"
#include "app/commands/mark.hpp"
#include "app/commands/scan_unpatched.hpp"
#include "app/registry/declarations.hpp"
#include "app/registry/shared_options.hpp"
#include "app/registry/usage_error.hpp"
#include "app/report/mark_report.hpp"
#include "app/report/scan_report.hpp"
#include "app/report/unpatched_report.hpp"
#include "base/text.hpp"

namespace vulnlore::registry {
namespace {

struct ScanArguments : commands::ScanOptions {
  std::filesystem::path unpatched;
};

void declare_scan_options(OptionSet& set, ScanArguments& options) {
  add_source_options(set, options.source);
  const auto& unpatched = set.add_option("--unpatched", options.unpatched,
                                         "List the functions that are missing this corpus's fixes")
                              .reject_empty()
                              .set_placeholder("CORPUS");
  const auto& all = set.add_option("--all", options.all, "List every function");
  const auto& top = set.add_option("--top", options.top, "List N functions (default: 20)")
                        .set_range(1)
                        .set_placeholder("N")
                        .exclude_options({unpatched, all});
  set.add_option("--budget", options.budget, "List the best functions within this many lines")
      .set_range(1)
      .set_placeholder("LINES")
      .exclude_options({unpatched, all, top});
  set.add_option("--model", options.model, "A model created by train (default: the bundled model)")
      .set_placeholder("FILE")
      .exclude_options({unpatched});
  set.add_option("--fixes", options.fix_lists, "Known security fixes, in any format of mine")
      .set_placeholder("FILE")
      .exclude_options({unpatched});
  add_cache_option(set, options.no_cache);
  set.add_option("--since", options.since, "Only changes since the merge base with this revision")
      .reject_empty()
      .set_placeholder("REVISION")
      .exclude_options({unpatched});
  set.add_option("--fail-on", options.fail_on,
                 "Exit with status 1 on top:PERCENT, reverted-fix or unpatched; may be repeated")
      .set_placeholder("GATE");
  set.add_option("--show-marked", options.show_marked, "Also list reviewed functions");
  set.add_option("--no-marks", options.no_marks, "Ignore the repository's review marks");
  set.add_option("--no-settings", options.no_settings, "Ignore the repository's .vulnlore.yaml");
  set.add_output({Format::html, Format::markdown, Format::sarif});
}

Status handle_unpatched(const ScanArguments& options, Destination& destination) {
  if (!destination.has_row_format())
    throw UsageError("--unpatched supports only the formats table, json, jsonl and csv");
  for (const auto& gate : options.fail_on) {
    if (to_lower(trim_whitespace(gate)) != "unpatched")
      throw UsageError("--unpatched supports only --fail-on unpatched");
  }
  const auto result = commands::scan_unpatched(
      {options.source, options.unpatched, !options.fail_on.empty(), options.no_cache});
  report::write_unpatched(destination, result.value, options.source.list_skipped);
  destination.commit();
  return result.status;
}

Status handle_scan(ScanArguments& options, const Invocation& invocation) {
  Destination destination(invocation.output);
  if (!options.unpatched.empty()) return handle_unpatched(options, destination);
  options.is_interactive = destination.get_format() == Format::html;
  options.output_file = invocation.output.file;
  const auto result = commands::run_scan(options);
  report::write_scan(destination, *result.value, options.source.list_skipped);
  return result.status;
}

struct MarkArguments : commands::MarkOptions {
  bool list = false;
};

void declare_mark_options(OptionSet& set, MarkArguments& options) {
  const auto& locations =
      set.add_option("PLACE", options.locations, "FILE:LINE, at any line of a function");
  const auto& import =
      set.add_option("--import", options.import_file, "Import the marks exported from a report")
          .set_placeholder("FILE")
          .exclude_options({locations});
  const auto& list = set.add_option("--list", options.list, "List each mark with its current state")
                         .exclude_options({locations, import});
  const auto& prune =
      set.add_option("--prune", options.prune, "Remove marks whose function no longer exists")
          .exclude_options({locations, import, list});
  const auto& remove = set.add_option("--remove", options.remove, "Remove these functions' marks")
                           .exclude_options({import, list, prune});
  set.add_option("--verdict", options.verdict, "A word such as ok, unsure or needs-fix")
      .set_placeholder("WORD")
      .exclude_options({import, list, prune, remove});
  set.add_option("--note", options.note, "What you checked or found")
      .set_placeholder("TEXT")
      .exclude_options({import, list, prune, remove});
  set.add_option("--root", options.root, "The scanned directory (default: the work tree's root)")
      .set_placeholder("DIR");
  add_cache_option(set, options.no_cache);
  set.add_format();
}

Status handle_mark(const MarkArguments& options, const Invocation& invocation) {
  if (!options.list) {
    const auto result = commands::edit_marks(options);
    report::log_mark_edit(result.value);
    return result.status;
  }
  Destination destination(invocation.output);
  const auto result = commands::list_marks(options);
  report::write_mark_list(destination, result.value);
  destination.commit();
  return result.status;
}

}  // namespace

void add_scan_commands(Command& root) {
  root.add_command({"scan", "Rank functions by their priority for a security review",
                    "vulnlore scan . --budget 5000"},
                   declare_scan_options, handle_scan);
  root.add_command({"mark", "Record that a function was reviewed",
                    "vulnlore mark src/parse.c:120 --note 'lengths are checked by the caller'"},
                   declare_mark_options, handle_mark);
}

}  // namespace vulnlore::registry
