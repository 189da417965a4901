#include "app/report/backtest_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "app/html/plot.hpp"
#include "app/report/presentation.hpp"
#include "base/logging.hpp"
#include "base/table/terminal.hpp"
#include "base/table/writer.hpp"
#include "base/text.hpp"
#include "corpus/mining/snapshots.hpp"

namespace vulnlore::report {
namespace {

using commands::RecallEstimate;
using evaluation::BacktestResult;
using evaluation::ranker_names;
using html::Html;
using html::make_element;
using ranker::EffortUnit;

std::string get_effort_name(EffortUnit effort) {
  return effort == EffortUnit::lines ? "lines" : "functions";
}

std::string format_percent(double fraction) { return fmt::format("{:.0f}%", 100 * fraction); }

std::vector<std::string> list_caveats(const commands::BacktestSummary& summary) {
  constexpr std::size_t min_reliable_fix_count = 10;
  std::vector<std::string> caveats;
  if (summary.is_training_repository)
    caveats.emplace_back(
        "The model was trained on this repository, so these figures are optimistic.");
  if (summary.backtest.fix_count < min_reliable_fix_count) {
    caveats.push_back(
        fmt::format("Too few fixes for a reliable estimate: got {}, expected at least {}.",
                    summary.backtest.fix_count, min_reliable_fix_count));
  }
  if (summary.has_keyword_fixes)
    caveats.emplace_back(
        "Fixes were detected from commit messages; a list passed with --fixes is more reliable.");
  return caveats;
}

std::string describe_scope(const BacktestResult& result) {
  if (result.targets.empty()) return "No fix changed a function of an earlier snapshot.";
  return fmt::format("{} from {} to {}; {} changed {} of theirs within {} years.",
                     format_count(result.snapshot_times.size(), "snapshot"),
                     format_date(result.snapshot_times.front()),
                     format_date(result.snapshot_times.back()),
                     format_count(result.fix_count, "fix", "fixes"),
                     format_count(result.targets.size(), "function"), mining::horizon_years);
}

const std::vector<std::string> column_names = {"reading", "ranker", "found", "95% interval"};

std::vector<std::string> format_estimate(const RecallEstimate& estimate) {
  const auto& [value, low, high] = estimate.recall;
  return {estimate.ranker == ranker_names[0]
              ? fmt::format("{} of {}", format_percent(estimate.budget.fraction),
                            get_effort_name(estimate.budget.effort))
              : "",
          estimate.ranker, format_percent(*value),
          low && high ? fmt::format("{} to {}", format_percent(*low), format_percent(*high)) : ""};
}

void write_bars(AtomicOutput& output, std::span<const RecallEstimate> estimates) {
  constexpr double max_bar_length = 25;
  std::vector<std::vector<table::Cell>> rows;
  for (const auto& estimate : estimates) {
    const auto cells = format_estimate(estimate);
    rows.emplace_back(cells.begin(), cells.end())
        .emplace_back(std::string(std::lround(max_bar_length * *estimate.recall.value), '#'));
  }
  auto columns = column_names;
  columns.emplace_back("");
  table::write_aligned_table(output, columns, rows);
}

Html plot_recall_curves(const BacktestResult& result, EffortUnit effort) {
  html::Plot plot{.title = "By " + get_effort_name(effort),
                  .x_label = "% of " + get_effort_name(effort) + " read",
                  .y_label = "% of later-fixed functions found"};
  for (std::size_t ranker = 0; ranker < ranker_names.size(); ++ranker) {
    auto& series =
        plot.series.emplace_back(html::Series{.name = std::string(ranker_names[ranker])});
    for (int percent = 0; percent <= 100; percent += 2) {
      series.points.push_back({static_cast<double>(percent),
                               100 * result.compute_recall(ranker, {effort, percent / 100.0})});
    }
  }
  plot.series.push_back({"chance", {{0, 0}, {100, 100}}, html::Mark::dashed_line});
  return html::draw_plot(plot);
}

std::string render_backtest_page(const BacktestResult& result,
                                 std::span<const std::string> warnings,
                                 std::span<const RecallEstimate> estimates) {
  Html body;
  for (const auto& warning : warnings) body += make_element("p", make_element("strong", warning));
  body += make_element("p", describe_scope(result));
  if (!estimates.empty()) {
    std::vector<std::vector<Html>> rows;
    for (const auto& estimate : estimates) {
      const auto cells = format_estimate(estimate);
      rows.emplace_back(cells.begin(), cells.end());
    }
    body += plot_recall_curves(result, EffortUnit::functions) +
            plot_recall_curves(result, EffortUnit::lines);
    body += html::make_table(std::vector<Html>(column_names.begin(), column_names.end()), rows);
  }
  return html::render_page({.title = "vulnlore backtest", .body = body});
}

void write_rows(Destination& destination, const BacktestResult& result,
                std::span<const RecallEstimate> estimates) {
  destination.set_columns(
      {"effort", "budget", "ranker", "recall", "low", "high", "fixes", "functions"});
  for (const auto& [budget, ranker, recall] : estimates) {
    destination.write_row({get_effort_name(budget.effort), budget.fraction, ranker,
                           make_cell(recall.value), make_cell(recall.low), make_cell(recall.high),
                           result.fix_count, result.targets.size()});
  }
}

}  // namespace

void write_backtest(Destination& destination, const commands::BacktestSummary& summary) {
  const auto& result = summary.backtest;
  const auto& estimates = summary.estimates;
  auto& output = destination.get_output();
  auto header_lines = list_caveats(summary);
  if (destination.get_format() == Format::html)
    return output.write(render_backtest_page(result, header_lines, estimates));

  header_lines.push_back(describe_scope(result));
  if (destination.get_format() == Format::table) {
    for (const auto& line : header_lines) table::write_note(output, line);
    if (estimates.empty()) return;
    output.write("\n");
    return write_bars(output, estimates);
  }
  for (const auto& line : header_lines) log_info(line);
  write_rows(destination, result, estimates);
}

}  // namespace vulnlore::report
