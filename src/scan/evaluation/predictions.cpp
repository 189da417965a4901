#include "scan/evaluation/predictions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/formats/row_reader.hpp"
#include "base/formats/text_input.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "corpus/store/label.hpp"

namespace vulnlore::evaluation {
namespace {

using diff::SampleRole;

enum Column { label, score, role, project, line_count };

const std::vector<formats::Field> fields = {
    {.names = {"label", "target", "y_true", "vul"}, .required = true},
    {.names = {"score", "probability", "prob", "y_score", "prediction"}, .required = true},
    {.names = {"role"}},
    {.names = {"project", "repository"}},
    {.names = {"lines", "loc", "CountLine"}},
};

/// Accepts a decimal comma and a percent sign, which spreadsheet exports may contain.
double parse_score(const std::string& cell) {
  auto text = cell;
  if (!text.contains('.')) std::ranges::replace(text, ',', '.');
  const bool is_percentage = text.ends_with('%');
  if (is_percentage) text.pop_back();
  const auto value = parse_number(formats::trim_cell(text));
  if (!value) throw Error(fmt::format("the score '{}' is not a number", cell));
  return is_percentage ? *value / 100 : *value;
}

float parse_line_count(const std::string& cell) {
  constexpr std::size_t max_line_count = 1'000'000'000;
  const auto value = formats::parse_count(cell).value_or(0);
  if (value < 1 || value > max_line_count) {
    throw Error(fmt::format("'lines' must be a positive decimal integer, got '{}'", cell));
  }
  return value;
}

SampleRole parse_prediction_role(const std::string& cell, bool is_positive) {
  const auto name = to_lower(cell);
  if (name != "positive" && name != "hard" && name != "easy") {
    throw Error(fmt::format("the role '{}' is not positive, hard or easy", cell));
  }
  if ((name == "positive") != is_positive) {
    throw Error(fmt::format("the role '{}' contradicts the label", cell));
  }
  return diff::parse_sample_role(name);
}

}  // namespace

std::vector<Prediction> read_predictions(const std::filesystem::path& file) {
  std::vector<Prediction> predictions;
  std::unordered_map<std::string, std::uint32_t> project_indices;
  bool has_point = false;
  bool has_comma = false;
  formats::read_rows(file, fields, [&](const formats::Row& row) {
    const auto& cells = row.values;
    formats::with_line_context(file, row.line, [&] {
      auto& prediction = predictions.emplace_back(parse_score(cells[score]));
      has_point |= cells[score].contains('.');
      has_comma |= cells[score].contains(',');
      if (has_point && has_comma) {
        throw Error(
            fmt::format("at '{}' the scores have both points and commas; use one of them, "
                        "and group no digits",
                        cells[score]));
      }
      prediction.is_positive = store::parse_label(cells[label]);
      prediction.project =
          project_indices.try_emplace(to_lower(cells[project]), project_indices.size())
              .first->second;
      if (!cells[role].empty())
        prediction.role = parse_prediction_role(cells[role], prediction.is_positive);
      if (!cells[line_count].empty()) prediction.line_count = parse_line_count(cells[line_count]);
      if ((prediction.line_count == 0) != (predictions.front().line_count == 0)) {
        throw Error("'lines' must be given in every row or in none");
      }
    });
  });
  if (predictions.empty()) throw Error(file, "there are no predictions");
  const auto positive_count = std::ranges::count_if(predictions, &Prediction::is_positive);
  if (positive_count == 0 || positive_count == std::ssize(predictions)) {
    throw Error(file,
                fmt::format("one class only: every label is {}", positive_count == 0 ? 0 : 1));
  }
  return predictions;
}

}  // namespace vulnlore::evaluation
