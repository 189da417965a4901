#include "app/report/flow_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>

#include "app/report/entry_point_report.hpp"
#include "app/report/presentation.hpp"
#include "app/report/program_summary.hpp"
#include "app/report/sarif_log.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

using dataflow::Step;
using Count = std::uint64_t;

/// A flow or a call path.
struct PathRow {
  /// Null for a call path.
  const rules::WeaknessInfo* weakness = nullptr;
  std::string name;
  double score = 0;
  std::span<const Step> steps;
  std::string fingerprint_key;
};

std::string format_location(const Step& step) { return fmt::format("{}:{}", step.path, step.line); }

std::string describe_count(std::size_t listed_count, std::size_t total_count, std::string_view noun,
                           const commands::ProgramSummary& summary) {
  auto text = fmt::format("Found {} and {}", format_count(total_count, noun),
                          format_count(summary.entry_point_count, "entry point"));
  if (listed_count < total_count)
    text += fmt::format("; listed the first {}", fmt::group_digits(listed_count));
  return text;
}

void write_text(AtomicOutput& output, std::size_t rank, const PathRow& row) {
  const auto title = row.weakness != nullptr
                         ? fmt::format("{} {}", row.weakness->id, row.weakness->title)
                         : row.name;
  output.write(format_heading(fmt::format("{}. {}  {:.2f}", rank, title, row.score),
                              output.is_color_enabled()) +
               '\n');
  std::size_t location_width = 0;
  for (const auto& step : row.steps)
    location_width = std::max(location_width, format_location(step).size());
  const auto [first_role, last_role] =
      row.weakness != nullptr ? std::pair<std::string_view, std::string_view>("source", "sink")
                              : std::pair<std::string_view, std::string_view>("entry", "target");
  for (const auto& step : row.steps) {
    std::string_view role;
    if (&step == &row.steps.front()) role = first_role;
    if (&step == &row.steps.back()) role = last_role;
    const auto line = fmt::format("{:<6}  {:<{}}  {}  {}", role, format_location(step),
                                  location_width, step.name, step.expression);
    output.write("  " + escape_control_characters(line.substr(0, line.find_last_not_of(' ') + 1)) +
                 '\n');
  }
  output.write("\n");
}

table::Object make_step_object(const Step& step) {
  return {{{"path", step.path},
           {"line", Count{step.line}},
           {"name", step.name},
           {"expression", step.expression}}};
}

void write_rows(Destination& destination, std::span<const PathRow> rows) {
  const bool is_nested = destination.has_json_format();
  if (is_nested) {
    destination.set_columns({"cwe", "name", "score", "source", "sink", "steps"});
  } else {
    destination.set_columns(
        {"cwe", "name", "score", "source_path", "source_line", "sink_path", "sink_line", "steps"});
  }
  for (const auto& row : rows) {
    const auto& source = row.steps.front();
    const auto& sink = row.steps.back();
    std::vector<table::Cell> cells = {
        row.weakness != nullptr ? table::Cell(std::string(row.weakness->id)) : table::Cell(),
        row.name, round_to_decimals(row.score, 4)};
    if (is_nested) {
      cells.insert(cells.end(),
                   {make_step_object(source), make_step_object(sink),
                    table::make_list(row.steps | std::views::transform(make_step_object))});
    } else {
      cells.insert(cells.end(), {source.path, Count{source.line}, sink.path, Count{sink.line},
                                 row.steps | std::views::transform(format_location) |
                                     std::ranges::to<std::vector>()});
    }
    destination.write_row(std::move(cells));
  }
}

SarifRule make_sarif_rule(const rules::WeaknessInfo* weakness) {
  if (weakness == nullptr) {
    return {"call-path", "CallPath", "Call path from an entry point",
            "An entry point reaches this line through the calls of the code flow.",
            "Follow the code flow to see which input and guards apply."};
  }
  const auto title = weakness->title;
  return {std::string(weakness->name),
          std::string(weakness->name),
          fmt::format("Possible {}", title),
          fmt::format("Untrusted input reaches a sink for {} ({}) without a known sanitizer. A "
                      "flow is evidence to review, not a confirmed vulnerability.",
                      title, weakness->id),
          "Follow the code flow from the source to the sink, and check that the input is validated "
          "or escaped for this sink.",
          {"security", "external/cwe/" + to_lower(weakness->id)},
          "warning",
          "medium"};
}

std::string render_sarif(std::span<const PathRow> rows, const std::vector<std::string>& notes) {
  std::vector<SarifRule> sarif_rules;
  SarifLog log;
  for (const auto& row : rows) {
    const auto rule = make_sarif_rule(row.weakness);
    const auto& source = row.steps.front();
    const auto& sink = row.steps.back();
    const auto message =
        row.weakness != nullptr
            ? fmt::format("{}: {} at {} reaches {} (score {:.2f}).", rule.summary,
                          source.expression, format_location(source), sink.expression, row.score)
            : fmt::format("{} at {} reaches this line.", source.name, format_location(source));
    SarifResult result{rule, message, sink.path, sink.line, sink.line, row.fingerprint_key};
    for (const auto& step : row.steps)
      result.steps.push_back(
          {step.path, step.line,
           step.expression.empty() ? step.name : step.name + ": " + step.expression});
    if (!log.add_result(result)) break;
    if (!std::ranges::contains(sarif_rules, rule.id, &SarifRule::id)) sarif_rules.push_back(rule);
  }
  return log.render(sarif_rules, notes, rows.size());
}

void write_paths(Destination& destination, std::span<const PathRow> rows,
                 const std::vector<std::string>& notes) {
  auto& output = destination.get_output();
  if (destination.get_format() == Format::table) {
    for (std::size_t rank = 0; const auto& row : rows) write_text(output, ++rank, row);
    if (!rows.empty()) output.write("A path is evidence to review, not a finding.\n");
  } else if (destination.get_format() == Format::sarif) {
    output.write(render_sarif(rows, notes));
  } else {
    write_rows(destination, rows);
  }
  destination.add_notes(notes);
}

}  // namespace

void write_flows(Destination& destination, const commands::FlowList& list,
                 const commands::FlowsOptions& options) {
  std::vector<PathRow> rows;
  rows.reserve(list.flows.size());
  for (const auto& flow : list.flows) {
    const auto& info = rules::get_weakness_info(flow.weakness);
    rows.push_back(
        {&info, std::string(info.name), flow.score, flow.steps, fmt::to_string(flow.fingerprint)});
  }
  std::vector notes = {describe_count(rows.size(), list.total_count,
                                      options.since.empty() ? "flow" : "new flow", list.summary)};
  notes.append_range(list.changed_entry_points | std::views::transform(describe_change));
  notes.append_range(describe_program(list.summary, options));
  write_paths(destination, rows, notes);
}

void write_call_paths(Destination& destination, const commands::CallPathList& list,
                      const commands::FlowsOptions& options) {
  std::vector<PathRow> rows;
  rows.reserve(list.paths.size());
  for (const auto& path : list.paths)
    rows.push_back(
        {nullptr, path.route, path.score, path.steps, path.route + path.steps.front().name});
  std::vector notes = {describe_count(rows.size(), list.total_count, "call path", list.summary)};
  notes.append_range(describe_program(list.summary, options));
  write_paths(destination, rows, notes);
}

}  // namespace vulnlore::report
