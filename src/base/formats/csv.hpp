#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace vulnlore::formats {

/// Returns the next chunk of a text stream, or an empty string at its end.
using ChunkReader = std::function<std::string()>;

/// The default record size limit for streamed tables.
constexpr std::size_t max_streamed_record_bytes = std::size_t{1} << 20;
constexpr std::size_t max_column_count = 100'000;

struct CsvRecord {
  /// The record's first line, 1-based.
  std::size_t line = 0;
  std::vector<std::string> fields;
  /// Empty unless the record is malformed.
  std::string error;
};

/// Splits RFC 4180 text into records, with any separator and any line ending.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : remaining_(text), separator_(separator) {}

  /// Continues the input with chunks from `read_chunk`. The reader must not be copied afterwards.
  void set_chunk_reader(ChunkReader read_chunk, std::size_t max_record_bytes);

  /// Returns false at the end of the input.
  bool read_record(CsvRecord& record);

 private:
  void read_field(std::string& field, std::string& error);
  bool read_quoted_field(std::string& field);
  void read_until(auto is_end, std::string& field);
  void append_to_field(std::string_view text, std::string& field);
  bool consume_character(char c);
  bool has_input();

  std::string_view remaining_;
  char separator_;
  ChunkReader read_chunk_;
  std::string chunk_;
  std::size_t max_record_bytes_ = SIZE_MAX;
  std::size_t record_bytes_ = 0;
  std::size_t line_ = 1;
};

/// Quotes `text` as needed. Text that a spreadsheet would evaluate as a formula gets a leading `'`.
std::string format_csv_field(std::string_view text);

/// Removes the `'` that `format_csv_field` adds, or the `="1.10"` wrapper that spreadsheets use to
/// store a number as text.
std::string_view strip_formula_guard(std::string_view field);

}  // namespace vulnlore::formats
