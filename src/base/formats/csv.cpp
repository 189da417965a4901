#include "base/formats/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace vulnlore::formats {
namespace {

/// Skips leading apostrophes, so that `strip_formula_guard` can identify the added apostrophe.
bool needs_formula_guard(std::string_view text) {
  const auto first = text.find_first_not_of('\'');
  return first != std::string_view::npos && std::string_view("=+-@\t\r").contains(text[first]);
}

}  // namespace

void CsvReader::set_chunk_reader(ChunkReader read_chunk, std::size_t max_record_bytes) {
  read_chunk_ = std::move(read_chunk);
  max_record_bytes_ = max_record_bytes;
}

bool CsvReader::has_input() {
  if (remaining_.empty() && read_chunk_) {
    remaining_ = chunk_ = read_chunk_();
    if (remaining_.empty()) read_chunk_ = nullptr;
  }
  return !remaining_.empty();
}

bool CsvReader::consume_character(char c) {
  if (!has_input() || remaining_.front() != c) return false;
  remaining_.remove_prefix(1);
  return true;
}

/// A record over `max_record_bytes_` is consumed to its end but not stored.
void CsvReader::append_to_field(std::string_view text, std::string& field) {
  record_bytes_ += text.size();
  if (record_bytes_ <= max_record_bytes_) field += text;
}

void CsvReader::read_until(auto is_end, std::string& field) {
  while (has_input() && !is_end(remaining_.front())) {
    const std::string_view text(remaining_.begin(), std::ranges::find_if(remaining_, is_end));
    append_to_field(text, field);
    line_ += std::ranges::count(text, '\n');
    remaining_.remove_prefix(text.size());
  }
}

/// Returns false if the input ends before the closing quote.
bool CsvReader::read_quoted_field(std::string& field) {
  while (true) {
    read_until([](char c) { return c == '"'; }, field);
    if (!consume_character('"')) return false;
    if (!consume_character('"')) return true;
    append_to_field("\"", field);
  }
}

void CsvReader::read_field(std::string& field, std::string& error) {
  const auto first_line = line_;
  while (consume_character(' ')) continue;
  if (consume_character('"') && !read_quoted_field(field)) {
    error = "unterminated quoted field; the rest of the file is not read";
  }
  const auto quoted_bytes = field.size();
  read_until([&](char c) { return c == separator_ || c == '\n' || c == '\r'; }, field);
  // Text after the closing quote means that the quote actually opens a field of a later row.
  if (line_ > first_line &&
      !trim_whitespace(std::string_view(field).substr(quoted_bytes)).empty()) {
    error = fmt::format("missing or unescaped quote; this row extends to line {}", line_);
  }
}

bool CsvReader::read_record(CsvRecord& record) {
  if (!has_input()) return false;
  auto& [line, fields, error] = record;
  line = line_;
  fields.clear();
  error.clear();
  record_bytes_ = 0;
  do {
    if (fields.size() > max_column_count) fields.pop_back();
    read_field(fields.emplace_back(), error);
  } while (consume_character(separator_));
  consume_character('\r');
  consume_character('\n');
  ++line_;
  if (error.empty() && record_bytes_ > max_record_bytes_) {
    error = fmt::format("this row is longer than {} MiB", max_record_bytes_ >> 20U);
  } else if (fields.size() > max_column_count) {
    error = "this row has more than " + format_count(max_column_count, "field");
  }
  return true;
}

std::string format_csv_field(std::string_view text) {
  const bool needs_quotes =
      text.find_first_of(",;\t\"\r\n") != std::string_view::npos || text.starts_with(' ');
  std::string field = needs_quotes ? "\"" : "";
  if (needs_formula_guard(text)) field += '\'';
  for (const char c : text) {
    if (c == '"') field += '"';
    field += c;
  }
  return needs_quotes ? field + '"' : field;
}

std::string_view strip_formula_guard(std::string_view field) {
  if (field.starts_with('\'') && needs_formula_guard(field)) return field.substr(1);
  const bool is_text_formula = field.starts_with("=\"") && field.find('"', 2) == field.size() - 1;
  return is_text_formula ? field.substr(2, field.size() - 3) : field;
}

}  // namespace vulnlore::formats
