#include "app/report/evaluation_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <optional>
#include <utility>

namespace vulnlore::report {
namespace {

using evaluation::EvaluationOptions;
using evaluation::metric_names;
using table::Cell;

/// Keeps every digit of `value`, so that results can be compared with other tools.
Cell make_exact_cell(std::optional<double> value) {
  return value ? Cell(table::ExactNumber{*value}) : Cell();
}

std::vector<std::string> make_record_columns() {
  std::vector<std::string> columns = {"against", "ranker", "positives", "negatives"};
  for (const auto name : metric_names) {
    for (const auto* suffix : {"", "_low", "_high"}) columns.push_back(std::string(name) + suffix);
  }
  return columns;
}

std::vector<Cell> make_record(const evaluation::RankerEvaluation& result, Format format) {
  std::vector<Cell> cells = {std::string(result.negatives), std::string(result.ranker),
                             result.positive_count, result.negative_count};
  for (const auto& [value, low, high] : result.metrics) {
    for (const auto number : {value, low, high}) {
      cells.push_back(format == Format::csv ? number.value_or(NAN) : make_exact_cell(number));
    }
  }
  return cells;
}

void write_json(const evaluation::PredictionEvaluation& evaluation,
                const EvaluationOptions& options, AtomicOutput& output) {
  std::vector<std::string> records;
  records.reserve(evaluation.results.size());
  for (const auto& result : evaluation.results) {
    records.push_back(
        table::format_json_object(make_record_columns(), make_record(result, Format::json)));
  }
  auto names = make_record_columns();
  auto cells = make_record(evaluation.results.front(), Format::json);
  names.insert(names.end(), {"threshold", "top", "budget", "resampled", "resamples"});
  cells.insert(cells.end(),
               {make_exact_cell(options.threshold), options.top_percent, options.budget_percent,
                std::string(evaluation.resamples_projects ? "projects" : "functions"),
                evaluation.resample_count});
  // "results" is the last member of the JSON object, with one record per line.
  auto object = table::format_json_object(names, cells);
  object.pop_back();
  output.write(fmt::format("{},\"results\":[\n{}\n]}}\n", object, fmt::join(records, ",\n")));
}

std::string format_estimate(const stats::Estimate& estimate) {
  if (!estimate.value) return "undefined";
  if (!estimate.low) return fmt::format("{:.3f}", *estimate.value);
  return fmt::format("{:.3f} [{:.3f}, {:.3f}]", *estimate.value, *estimate.low, *estimate.high);
}

void write_table(const evaluation::PredictionEvaluation& evaluation,
                 const EvaluationOptions& options, Destination& destination) {
  const auto& results = evaluation.results;
  const bool has_lines = results.size() > 1 && results[1].ranker == "length";
  std::vector<std::string> columns = {"negatives", "measure", "model"};
  if (has_lines) columns.emplace_back("longest first");
  std::vector<std::string> titles = {"precision", "recall", "F1", "MCC", "AUC"};
  titles.push_back(fmt::format("recall in top {}%", options.top_percent));
  if (has_lines) titles.push_back(fmt::format("recall in {}% of lines", options.budget_percent));
  destination.set_columns(std::move(columns));
  for (std::size_t index = 0; index < results.size(); index += has_lines ? 2 : 1) {
    const auto& model = results[index];
    for (std::size_t i = 0; i < titles.size(); ++i) {
      std::vector<Cell> row = {
          i == 0 ? fmt::format("{} ({})", model.negatives, model.negative_count) : "", titles[i],
          format_estimate(model.metrics[i])};
      if (has_lines) row.emplace_back(format_estimate(results[index + 1].metrics[i]));
      destination.write_row(std::move(row));
    }
  }
  destination.finish_rows();
  auto& output = destination.get_output();
  output.write(fmt::format("\nPositives: {}. Scores from {} up are flagged.\n",
                           results.front().positive_count, options.threshold));
  if (evaluation.resample_count > 0) {
    output.write(fmt::format("Intervals are 95%, from {} resamples of {}.\n",
                             evaluation.resample_count,
                             evaluation.resamples_projects ? "projects" : "functions"));
  }
  if (!has_lines) output.write("Add a 'lines' column to compare with ranking by length.\n");
}

}  // namespace

void write_evaluation(Destination& destination, const evaluation::PredictionEvaluation& evaluation,
                      const EvaluationOptions& options) {
  const auto format = destination.get_format();
  if (format == Format::json) return write_json(evaluation, options, destination.get_output());
  if (format == Format::table) return write_table(evaluation, options, destination);
  destination.set_columns(make_record_columns());
  for (const auto& result : evaluation.results) destination.write_row(make_record(result, format));
}

}  // namespace vulnlore::report
