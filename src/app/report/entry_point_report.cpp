#include "app/report/entry_point_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>

#include "app/report/program_summary.hpp"
#include "app/report/sarif_log.hpp"
#include "base/table/terminal.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

using branch::ChangedEntryPoint;
using entry_points::EntryPoint;
using Count = std::uint64_t;

const SarifRule missing_guard_rule{
    "missing-guard",
    "MissingGuard",
    "Entry point without its siblings' guard",
    "Most sibling entry points have an access check that this one does not. The analysis is "
    "heuristic: the entry point may be public by design.",
    "Check whether the handler should be reachable without the guard that the message names.",
    {"security", "external/cwe/cwe-862"},
    "warning"};

const SarifRule removed_guard_rule{
    "removed-guard",
    "RemovedGuard",
    "Change removes an entry point's guard",
    "The entry point had an access check at the branch's base and no longer has it.",
    "Check that another guard replaces the one that the message names.",
    {"security", "external/cwe/cwe-862"},
    "warning"};

const SarifRule new_entry_point_rule{
    "new-entry-point", "NewEntryPoint", "Change adds an entry point",
    "The change adds a function through which untrusted input enters.",
    "Review the handler's access checks and its use of input."};

const std::string& get_title(const EntryPoint& entry) {
  return entry.route.empty() ? entry.name : entry.route;
}

std::string format_missing_guard(const entry_points::MissingGuard& guard) {
  return fmt::format("missing guard {}, present in {} of {}", guard.name,
                     guard.guarded_sibling_count, format_count(guard.sibling_count, "sibling"));
}

/// Returns an empty string for an unchanged entry point.
std::string format_change(const ChangedEntryPoint& change) {
  if (change.is_new) return "new entry point";
  if (change.removed_guards.empty()) return "";
  return fmt::format("removed guard {}", fmt::join(change.removed_guards, ", "));
}

void write_entry_table(AtomicOutput& output, std::span<const ChangedEntryPoint> entries) {
  if (entries.empty()) return;
  std::vector<std::vector<table::Cell>> rows;
  std::vector<std::string> annotations;
  for (const auto& change : entries) {
    const auto& entry = change.entry_point;
    rows.push_back({entry.route, entry.name, fmt::format("{}:{}", entry.path, entry.start_line),
                    entry.guards});
    auto& annotation = annotations.emplace_back(format_change(change));
    if (entry.missing_guard)
      annotation += (annotation.empty() ? "" : "; ") + format_missing_guard(*entry.missing_guard);
  }
  table::write_aligned_table(output, {"route", "function", "where", "guards"}, rows, annotations);
  output.write("\n");
}

void write_rows(Destination& destination, std::span<const ChangedEntryPoint> entries,
                bool has_base) {
  std::vector<std::string> columns = {
      "path",        "name",   "start_line",    "end_line",         "route",
      "probability", "guards", "missing_guard", "guarded_siblings", "siblings"};
  if (has_base) columns.insert(columns.end(), {"change", "removed_guards"});
  destination.set_columns(std::move(columns));
  for (const auto& [entry, is_new, removed_guards] : entries) {
    std::vector<table::Cell> row = {entry.path,
                                    entry.name,
                                    Count{entry.start_line},
                                    Count{entry.end_line},
                                    entry.route,
                                    double{entry.probability},
                                    entry.guards};
    if (const auto& guard = entry.missing_guard) {
      row.insert(row.end(), {guard->name, guard->guarded_sibling_count, guard->sibling_count});
    } else {
      row.resize(row.size() + 3);
    }
    if (has_base)
      row.insert(row.end(), {std::string(is_new ? "new" : "guard_removed"), removed_guards});
    destination.write_row(std::move(row));
  }
}

std::string render_sarif(std::span<const ChangedEntryPoint> entries,
                         const std::vector<std::string>& notes) {
  SarifLog log;
  std::size_t result_count = 0;
  for (const auto& change : entries) {
    const auto& entry = change.entry_point;
    const auto add_result = [&](const SarifRule& rule, const std::string& message) {
      log.add_result({rule, fmt::format("{}: {}.", get_title(entry), message), entry.path,
                      entry.start_line, entry.start_line,
                      fmt::format("{} {} {}", rule.id, entry.name, entry.route)});
      ++result_count;
    };
    if (change.is_new) add_result(new_entry_point_rule, format_change(change));
    if (!change.removed_guards.empty()) add_result(removed_guard_rule, format_change(change));
    if (entry.missing_guard)
      add_result(missing_guard_rule, format_missing_guard(*entry.missing_guard));
  }
  return log.render({missing_guard_rule, removed_guard_rule, new_entry_point_rule}, notes,
                    result_count);
}

}  // namespace

std::string describe_change(const ChangedEntryPoint& change) {
  const auto& entry = change.entry_point;
  return fmt::format("{}:{}: {}: {}", entry.path, entry.start_line, get_title(entry),
                     format_change(change));
}

void write_entry_points(Destination& destination, const commands::EntryPointList& list,
                        const commands::ProgramOptions& options) {
  const auto& entries = list.entry_points;
  const bool has_base = !options.since.empty();
  auto notes = describe_program(list.summary, options);
  const auto unguarded_count = std::ranges::count_if(
      entries, [](const auto& change) { return change.entry_point.missing_guard.has_value(); });
  notes.insert(
      notes.begin(),
      has_base ? fmt::format("{} of {} are new or lost a guard", fmt::group_digits(entries.size()),
                             format_count(list.summary.entry_point_count, "entry point"))
               : fmt::format("Found {}, {} with a missing guard",
                             format_count(entries.size(), "entry point"),
                             fmt::group_digits(unguarded_count)));
  if (destination.get_format() == Format::table) {
    write_entry_table(destination.get_output(), entries);
  } else if (destination.get_format() == Format::sarif) {
    destination.get_output().write(render_sarif(entries, notes));
  } else {
    write_rows(destination, entries, has_base);
  }
  destination.add_notes(notes);
}

}  // namespace vulnlore::report
