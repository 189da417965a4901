#include "base/formats/text_input.hpp"

#include <algorithm>
#include <cmath>

#include "base/elision.hpp"
#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace vulnlore::formats {
namespace {

/// Removes the first line from `text` and returns it without its line ending.
std::string_view consume_line(std::string_view& text) {
  const auto is_line_ending = [](char c) { return c == '\n' || c == '\r'; };
  const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_ending));
  text.remove_prefix(line.size());
  // On Windows, writing "\r\n" in text mode produces "\r\r\n".
  for (const std::string_view end : {"\r\r\n", "\r\n", "\r", "\n"}) {
    if (!text.starts_with(end)) continue;
    text.remove_prefix(end.size());
    break;
  }
  return line;
}

}  // namespace

std::string read_text(const std::filesystem::path& file, std::size_t max_bytes) {
  auto text = read_unicode_text(file, max_bytes);
  const auto data = skip_to_data(text);
  const bool is_json = data.starts_with('{') && trim_whitespace(data.substr(1)).starts_with('"');
  return is_json ? std::move(text) : to_utf8(std::move(text), windows_1252);
}

std::string read_unicode_text(const std::filesystem::path& file, std::size_t max_bytes) {
  auto text = decode_unicode(read_file(file, max_bytes));
  require_text(text, file);
  return text;
}

void require_text(std::string_view prefix, const std::filesystem::path& file) {
  if (!consume_line(prefix).contains('\0') && !prefix.starts_with('\0')) return;
  throw Error(file, "this is not text; save it as CSV or plain text, in UTF-8");
}

void for_each_line(std::string_view text,
                   const std::function<void(std::string_view, std::size_t)>& visit) {
  for (std::size_t number = 1; !text.empty(); ++number) visit(consume_line(text), number);
}

std::string normalize_line_endings(std::string_view text) {
  std::string lines;
  while (!text.empty()) lines.append(consume_line(text)).push_back('\n');
  return lines;
}

bool is_code_fence(std::string_view line) {
  line = trim_whitespace(line);
  return line.starts_with("```") &&
         std::ranges::all_of(line, [](char c) { return c == '`' || is_letter(c); });
}

bool is_data_line(std::string_view line) {
  line = trim_cell(line);
  return !line.empty() && !is_code_fence(line) && !line.starts_with('#') && !line.starts_with("//");
}

std::string_view skip_to_data(std::string_view text) {
  auto remaining = text;
  while (!remaining.empty()) {
    if (is_data_line(consume_line(remaining))) return trim_cell(text);
    text = remaining;
  }
  return {};
}

std::string_view trim_cell(std::string_view cell) {
  for (auto size = std::string_view::npos; cell.size() < size;) {
    cell = trim_whitespace(cell);
    size = cell.size();
    for (const std::string_view invisible : {"\u00a0", "\u200b", "\ufeff"}) {
      if (cell.starts_with(invisible)) cell.remove_prefix(invisible.size());
      if (cell.ends_with(invisible)) cell.remove_suffix(invisible.size());
    }
  }
  return cell;
}

std::optional<std::size_t> parse_count(std::string_view text) {
  constexpr double max_count = 1e15;
  const bool may_be_grouped = text.ends_with(".000");
  const auto value = parse_number(text).value_or(-1);
  if (value < 0 || value > max_count || value != std::floor(value) || may_be_grouped) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(value);
}

Error add_location(const Error& error, const std::filesystem::path& file, std::size_t line) {
  constexpr std::size_t max_message_width = 400;
  return {file, line, elide_text(error.what(), max_message_width)};
}

}  // namespace vulnlore::formats
