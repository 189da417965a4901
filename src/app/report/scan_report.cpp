#include "app/report/scan_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/report/coverage_report.hpp"
#include "app/report/review_formats.hpp"
#include "app/report/review_summary.hpp"
#include "base/logging.hpp"
#include "base/table/terminal.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

using Count = std::uint64_t;
using State = marks::MarkStatus::State;

void write_ranking_table(AtomicOutput& output, const pipeline::Review& review,
                         bool number_from_one) {
  const auto& ranking = review.ranking;
  std::vector<std::vector<table::Cell>> rows;
  std::vector<std::string> annotations;
  for (const auto function : review.listed) {
    const auto& summary = ranking.get_summary(function);
    rows.push_back({Count{number_from_one ? rows.size() + 1 : review.ranks[function]},
                    fmt::format("{:.4f}", ranking.scores[function]),
                    Count{summary.get_line_count()}, summary.name,
                    fmt::format("{}:{}", ranking.get_file(function).path, summary.start_line)});
    auto parts = review.format_alerts(function);
    if (review.branch) {
      parts.push_back(fmt::format("{}, {}", review.branch->functions.at(function).kind,
                                  review.format_percentile(function)));
    }
    for (auto& reason : review.get_reason_texts(function)) parts.push_back(std::move(reason));
    annotations.push_back(fmt::to_string(fmt::join(parts, "; ")));
  }
  table::write_aligned_table(output, {"#", "score", "lines", "function", "where"}, rows,
                             annotations);
}

void add_mark_cells(const pipeline::Review& review, std::uint32_t function,
                    std::vector<table::Cell>& row) {
  for (const auto state : {State::valid, State::lapsed}) {
    if (const auto* mark = review.find_mark(function, state)) {
      row.insert(row.end(), {std::string(marks::get_name(state)), mark->verdict, mark->note});
      return;
    }
  }
  row.resize(row.size() + 3);
}

void add_branch_cells(const pipeline::Review& review, std::uint32_t function,
                      std::vector<table::Cell>& row) {
  const auto& change = review.branch->functions.at(function);
  std::vector<std::string> commits;
  for (const auto* reverted : review.get_reverted_fixes(function)) {
    commits.push_back(reverted->fix.commit.to_hex());
  }
  row.insert(row.end(), {std::string(change.kind), Count{change.first_line},
                         100.0 * review.ranks[function] / review.ranks.size(), commits});
}

/// Rows are numbered consecutively if `number_from_one`, otherwise by rank among all functions.
void write_ranking(Destination& destination, const pipeline::Review& review, bool number_from_one) {
  if (destination.get_format() == Format::table)
    return write_ranking_table(destination.get_output(), review, number_from_one);

  std::vector<std::string> columns = {"rank",     "path",     "name",    "start_line",
                                      "end_line", "language", "scope",   "score",
                                      "reasons",  "mark",     "verdict", "note"};
  if (review.branch) {
    columns.insert(columns.end(), {"change", "changed_line", "top_percent", "reverted_fixes"});
  }
  const bool has_lines =
      !review.listed.empty() && !review.get_explanation(review.listed.front()).lines.empty();
  if (has_lines) columns.emplace_back("lines_to_read");
  columns.emplace_back("kind");
  destination.set_columns(std::move(columns));
  Count row_number = 0;
  for (const auto function : review.listed) {
    const auto& file = review.ranking.get_file(function);
    const auto& summary = review.ranking.get_summary(function);
    std::vector<table::Cell> row = {number_from_one ? ++row_number : Count{review.ranks[function]},
                                    file.path,
                                    summary.name,
                                    Count{summary.start_line},
                                    Count{summary.end_line},
                                    file.summary.read_result.language,
                                    summary.scope,
                                    double{review.ranking.scores[function]},
                                    review.get_reason_texts(function)};
    add_mark_cells(review, function, row);
    if (review.branch) add_branch_cells(review, function, row);
    if (has_lines) {
      const auto& lines = review.get_explanation(function).lines;
      row.emplace_back(table::make_list(std::vector<Count>(lines.begin(), lines.end())));
    }
    row.emplace_back(std::string(syntax::get_kind_name(summary.kind)));
    destination.write_row(std::move(row));
  }
}

std::vector<std::string> format_scan_notes(const pipeline::ScanResult& result,
                                           bool list_all_files) {
  const auto& ranking = result.get_review().ranking;
  const auto& coverage = ranking.code_index.coverage;
  auto notes = describe_coverage(coverage, "Scanned", list_all_files);
  if (!ranking.change_history && coverage.function_count > 0) {
    notes.push_back("Ranked without history: " + ranking.no_history_reason);
  }
  if (const auto unmeasured = result.find_unmeasured_languages(); !unmeasured.empty()) {
    notes.push_back(
        fmt::format("Unmeasured: the training data has too few fixes in {} to estimate recall",
                    fmt::join(unmeasured, ", ")));
  }
  const auto& plan = result.get_plan();
  if (plan.has_settings) {
    notes.push_back(fmt::format("Used the settings in {} (--no-settings ignores them)",
                                marks::settings_file.name));
  }
  if (plan.invalid_mark_count > 0) {
    notes.push_back(fmt::format("Could not read {} of {}",
                                format_count(plan.invalid_mark_count, "line"),
                                marks::marks_file.name));
  }
  return notes;
}

}  // namespace

void write_scan(Destination& destination, const pipeline::ScanResult& result, bool list_all_files) {
  auto& output = destination.get_output();
  const auto format = destination.get_format();
  const auto& review = result.get_review();
  const auto& budget = result.get_plan().request.rows.budget;
  const auto scan_notes = format_scan_notes(result, list_all_files);
  if (destination.has_row_format()) {
    write_ranking(destination, review, budget && !review.branch);
  } else if (format == Format::html) {
    output.write(render_html_report(review, scan_notes, budget));
  } else if (format == Format::markdown) {
    output.write(render_markdown_comment(review, scan_notes));
  } else {
    output.write(render_sarif_log(review));
  }

  auto alerts = format_callouts(review, add_single_quotes);
  for (const auto& failure : review.failures) alerts.push_back("Failed: " + failure);
  auto notes = format_progress_lines(review);
  notes.insert(notes.end(), scan_notes.begin(), scan_notes.end());
  const bool is_table = format == Format::table;
  if (is_table) {
    output.write("\nA score is a priority for review, not a finding.\n");
    for (const auto& line : notes) table::write_note(output, line);
    if (!alerts.empty()) output.write("\n");
    for (const auto& line : alerts) output.write(escape_control_characters(line) + '\n');
  }
  destination.commit();
  if (is_table) return;
  std::ranges::for_each(notes, log_info);
  std::ranges::for_each(alerts, log_info);
}

}  // namespace vulnlore::report
