#include <fmt/ranges.h>

#include <algorithm>

#include "app/report/review_formats.hpp"
#include "app/report/review_summary.hpp"
#include "base/text.hpp"
#include "source/forge/forge.hpp"

namespace vulnlore::report {
namespace {

// GitHub rejects comments longer than 65,536 characters.
constexpr std::size_t max_callout_bytes = 12'000;
constexpr std::size_t max_table_bytes = 44'000;
constexpr std::size_t max_note_bytes = 6'000;
constexpr std::size_t max_span_bytes = 300;

/// A code span prevents a forge from rendering `text` as a link, mention or image. Escapes
/// backticks and pipes, which would end the span or its table cell.
std::string format_code_span(std::string_view text) {
  std::string span;
  for (const char c : escape_control_characters(truncate_text(text, max_span_bytes))) {
    span +=
        c == '`' || c == '|' ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return span.empty() ? "" : '`' + span + '`';
}

/// Returns `text` as plain Markdown, or as a code span if it contains punctuation that could be
/// markup.
std::string escape_markdown_text(std::string_view text) {
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view(" ,:_-").contains(c);
  };
  if (!std::ranges::all_of(text, is_plain)) return format_code_span(text);
  std::string escaped;
  for (const char c : text) escaped += c == '_' ? "\\_" : std::string(1, c);
  return escaped;
}

/// Appends lines to `text` up to `max_bytes`, followed by the number of omitted lines.
void append_lines_within_limit(std::size_t max_bytes, std::size_t line_count, auto get_line,
                               std::string& text) {
  const auto limit = text.size() + max_bytes;
  for (std::size_t i = 0; i < line_count; ++i) {
    const auto line = get_line(i);
    if (text.size() + line.size() >= limit) {
      text += fmt::format("\nAnd {} more.\n", fmt::group_digits(line_count - i));
      return;
    }
    text += line + '\n';
  }
}

std::string format_table_row(const pipeline::Review& review,
                             const std::optional<forge::Forge>& forge, std::uint32_t function) {
  const auto& file = review.ranking.get_file(function);
  const auto& summary = review.ranking.get_summary(function);
  auto location = format_code_span(fmt::format("{}:{}", file.path, summary.start_line));
  if (forge && forge::is_committed(review.codebase, file.path, file.blob)) {
    location = fmt::format("[{}]({})", location,
                           forge->make_lines_url(file.path, summary.start_line, summary.end_line));
  }
  std::vector<std::string> reasons;
  for (const auto& alert : review.format_alerts(function))
    reasons.push_back("**" + escape_markdown_text(alert) + "**");
  for (const auto& reason : review.get_reason_texts(function))
    reasons.push_back(escape_markdown_text(reason));
  const auto change = review.branch ? review.branch->functions.at(function).kind : "changed";
  return fmt::format("| {} ({}) | {}{} | {} | {} |", fmt::group_digits(review.ranks[function]),
                     review.format_percentile(function), format_code_span(summary.name),
                     change == "changed" ? "" : fmt::format(" ({})", change), location,
                     fmt::join(reasons, "; "));
}

}  // namespace

std::string render_markdown_comment(const pipeline::Review& review,
                                    std::span<const std::string> notes) {
  std::string text = "### Functions worth a security review\n\n";
  for (const auto& failure : review.failures) text += fmt::format("**Failed: {}.**\n\n", failure);
  for (const auto& line : format_progress_lines(review)) text += line + ".\n\n";

  if (const auto lines = format_callouts(review, format_code_span); !lines.empty()) {
    text += "> [!WARNING]\n";
    append_lines_within_limit(
        max_callout_bytes, lines.size(), [&](std::size_t i) { return "> - " + lines[i]; }, text);
    text += '\n';
  }
  if (review.listed.empty()) {
    text += "There is no function to read.\n";
  } else {
    const auto forge = forge::detect_forge(review.codebase);
    text += "| rank | function | where | why |\n|---|---|---|---|\n";
    append_lines_within_limit(
        max_table_bytes, review.listed.size(),
        [&](std::size_t i) { return format_table_row(review, forge, review.listed[i]); }, text);
  }

  text += "\nA rank is a priority for review, not a finding.\n\n";
  text += "<details><summary>What vulnlore read</summary>\n\n";
  append_lines_within_limit(
      max_note_bytes, notes.size(),
      [&](std::size_t i) { return "- " + format_code_span(trim_whitespace(notes[i])); }, text);
  return text + "\n</details>\n";
}

}  // namespace vulnlore::report
