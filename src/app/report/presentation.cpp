#include "app/report/presentation.hpp"

#include <fmt/color.h>

#include <cmath>

#include "base/text.hpp"

namespace vulnlore::report {

double round_to_decimals(double value, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(value * scale) / scale;
}

table::Cell make_cell(std::optional<double> value) {
  return value ? table::Cell(*value) : table::Cell();
}

std::string format_heading(std::string_view text, bool use_color) {
  return fmt::format(use_color ? fmt::emphasis::bold : fmt::text_style(), "{}",
                     escape_control_characters(text));
}

std::string highlight_evidence(std::span<const std::string> segments, bool use_color) {
  const auto style = fmt::emphasis::bold | fmt::fg(fmt::terminal_color::yellow);
  std::string text;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const auto segment = escape_control_characters(segments[i]);
    if (i % 2 == 0) {
      text += segment;
    } else {
      text += use_color ? fmt::to_string(fmt::styled(segment, style)) : "«" + segment + "»";
    }
  }
  return std::string(trim_whitespace(text));
}

}  // namespace vulnlore::report
