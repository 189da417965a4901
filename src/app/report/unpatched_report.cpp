#include "app/report/unpatched_report.hpp"

#include <fmt/color.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "app/report/coverage_report.hpp"
#include "app/report/presentation.hpp"
#include "base/table/terminal.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

std::string format_reason(const unpatched::UnpatchedFunction& match) {
  return fmt::format("lacks {} of {}: {}", match.fix.to_short_hex(), match.repository,
                     match.subject);
}

void write_text(AtomicOutput& output, const unpatched::UnpatchedFunction& match) {
  constexpr std::size_t max_lines = 8;
  const auto& function = match.function;
  const auto title = fmt::format("{}:{}  {}  {}", function.path, function.start_line, function.name,
                                 fmt::join(match.advisories, ", "));
  output.write(format_heading(trim_whitespace(title), output.is_color_enabled()) + '\n');
  table::write_note(output, format_reason(match), 2);
  const auto write_lines = [&](std::span<const std::string> lines, char prefix,
                               fmt::terminal_color color) {
    const auto style = output.is_color_enabled() ? fg(color) : fmt::text_style();
    for (auto line : lines.first(std::min(lines.size(), max_lines))) {
      std::ranges::replace(line, '\t', ' ');
      output.write(fmt::format(style, "  {} {}", prefix, escape_control_characters(line)) + '\n');
    }
    if (lines.size() > max_lines) {
      table::write_note(output, fmt::format("and {} more", lines.size() - max_lines), 4);
    }
  };
  write_lines(match.stale_lines, '-', fmt::terminal_color::red);
  write_lines(match.missing_lines, '+', fmt::terminal_color::green);
  output.write("\n");
}

void write_rows(Destination& destination, std::span<const unpatched::UnpatchedFunction> matches) {
  destination.set_columns({"path", "name", "start_line", "end_line", "language", "score", "reasons",
                           "advisories", "repository", "commit", "origin", "missing_lines",
                           "stale_lines"});
  for (const auto& match : matches) {
    const auto& function = match.function;
    destination.write_row(
        {function.path, function.name, std::size_t{function.start_line},
         std::size_t{function.end_line}, function.language, round_to_decimals(match.similarity, 3),
         std::vector{format_reason(match)}, match.advisories, match.repository, match.fix.to_hex(),
         match.origin, match.missing_lines, match.stale_lines});
  }
}

}  // namespace

void write_unpatched(Destination& destination, const unpatched::UnpatchedSearch& search,
                     bool list_all_files) {
  if (destination.get_format() == Format::table) {
    for (const auto& match : search.found) write_text(destination.get_output(), match);
  } else {
    write_rows(destination, search.found);
  }
  auto notes = describe_coverage(search.coverage, "Scanned", list_all_files);
  notes.insert(notes.begin(), fmt::format("Looked for {}, and found {} missing from {}",
                                          format_count(search.fix_count, "fix", "fixes"),
                                          fmt::group_digits(search.missing_fix_count),
                                          format_count(search.found.size(), "function")));
  destination.add_notes(notes);
}

}  // namespace vulnlore::report
