#include "base/table/terminal.hpp"

#include <fmt/color.h>

#include <algorithm>
#include <numeric>

#include "base/elision.hpp"
#include "base/text.hpp"

namespace vulnlore::table {
namespace {

constexpr std::size_t column_gap = 2;
constexpr std::size_t min_column_width = 6;

void shrink_columns(std::vector<std::size_t>& widths, std::size_t available_width) {
  auto total = std::reduce(widths.begin(), widths.end()) + column_gap * (widths.size() - 1);
  for (; total > available_width; --total) {
    auto& widest = *std::ranges::max_element(widths);
    if (widest <= min_column_width) return;
    --widest;
  }
}

std::string format_aligned_line(const std::vector<Cell>& row,
                                const std::vector<std::size_t>& widths,
                                const std::vector<bool>& is_numeric) {
  std::string line;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const auto text = elide_text(escape_control_characters(to_text(row[i])), widths[i]);
    const std::string padding(widths[i] - std::min(widths[i], get_display_width(text)), ' ');
    line.append(is_numeric[i] ? padding + text : text + padding).append(column_gap, ' ');
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

}  // namespace

void write_note(AtomicOutput& output, std::string_view text, std::size_t indent) {
  const auto available_width = output.get_terminal_width().value_or(SIZE_MAX);
  indent = std::min(indent, available_width / 4);
  const auto style = output.is_color_enabled() ? fmt::emphasis::faint : fmt::text_style();
  std::string line;
  const auto flush_line = [&] {
    line.pop_back();
    output.write(fmt::format("{:{}}{}\n", "", indent, fmt::styled(line, style)));
    line.clear();
  };
  const auto escaped = escape_control_characters(text);
  for (const auto full_word : split_text(escaped, ' ')) {
    const auto word = elide_text(full_word, available_width - indent);
    if (!line.empty() &&
        indent + get_display_width(line) + get_display_width(word) > available_width)
      flush_line();
    line.append(word).push_back(' ');
  }
  flush_line();
}

void write_aligned_table(AtomicOutput& output, const std::vector<std::string>& columns,
                         const std::vector<std::vector<Cell>>& rows,
                         std::span<const std::string> notes) {
  std::vector<std::size_t> widths(columns.size());
  std::vector<bool> is_numeric(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    widths[i] = get_display_width(columns[i]);
    for (const auto& row : rows) {
      widths[i] =
          std::max(widths[i], get_display_width(escape_control_characters(to_text(row.at(i)))));
      if (is_number(row[i])) is_numeric[i] = true;
    }
  }
  if (const auto available_width = output.get_terminal_width())
    shrink_columns(widths, *available_width);

  const auto header = format_aligned_line({columns.begin(), columns.end()}, widths, is_numeric);
  const auto style = output.is_color_enabled() ? fmt::emphasis::bold : fmt::text_style();
  output.write(fmt::format("{}\n", fmt::styled(header, style)));
  std::size_t indent = 0;
  for (std::size_t i = 0; i + 2 < widths.size(); ++i) indent += widths[i] + column_gap;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    output.write(format_aligned_line(rows[i], widths, is_numeric) + '\n');
    if (!notes.empty() && !notes[i].empty()) write_note(output, notes[i], indent);
  }
}

}  // namespace vulnlore::table
