#pragma once

// Reads tabular input: CSV in the dialects that spreadsheets export, and JSON Lines.

#include <cstddef>
#include <expected>
#include <filesystem>
#include <functional>
#include <generator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/formats/csv.hpp"

namespace vulnlore::formats {

constexpr std::size_t max_table_bytes = std::size_t{2} << 30;

/// A requested column. `names` match regardless of case, spaces and punctuation; if the table has
/// several of them, the first in `names` takes precedence.
struct Field {
  std::vector<std::string_view> names;
  bool required = false;
  /// Disables trimming, so that offsets into the value are valid for the original text.
  bool verbatim = false;
  /// Rejects a JSON floating-point number, which has lost its trailing zeros.
  bool is_version = false;
};

struct Row {
  std::size_t line = 0;
  /// One trimmed value per field, empty if absent. A nested JSON value is serialized.
  std::vector<std::string> values;
};

using RowHandler = std::function<void(const Row&)>;
using ErrorHandler = std::function<void(const Error&)>;

/// Calls `on_row` for each non-empty row. A malformed row or an Error from `on_row` is passed to
/// `on_row_error` and reading continues; if `on_row_error` is empty, the Error is thrown.
void read_rows(const std::filesystem::path& file, std::span<const Field> fields,
               const RowHandler& on_row, const ErrorHandler& on_row_error = {});

/// Like `read_rows`, for UTF-8 `text` in memory. `file` is used in error messages.
void parse_rows(std::string_view text, const std::filesystem::path& file,
                std::span<const Field> fields, const RowHandler& on_row,
                const ErrorHandler& on_row_error = {});

/// Like `read_rows`, for CSV of any length in constant memory. `prefix` must contain the header.
void stream_csv_rows(std::string_view prefix, const ChunkReader& read_chunk,
                     const std::filesystem::path& file, std::span<const Field> fields,
                     const RowHandler& on_row, const ErrorHandler& on_row_error = {},
                     std::size_t max_record_bytes = max_streamed_record_bytes);

/// Like `stream_csv_rows`, but yields each row or its error. `prefix` and `fields` must outlive the
/// generator.
std::generator<std::expected<Row, Error>> generate_csv_rows(
    std::string_view prefix, ChunkReader read_chunk, std::filesystem::path file,
    std::span<const Field> fields, std::size_t max_record_bytes = max_streamed_record_bytes);

/// Tests whether the CSV text `prefix` has a header with all required `fields`.
bool has_csv_header(std::string_view prefix, std::span<const Field> fields);

/// Throws if `text` is a JSON array of objects instead of JSON Lines.
void reject_json_array(std::string_view text, const std::filesystem::path& file);

/// Parses one JSON `object`. The row's line is 0, and errors have no file context.
Row parse_json_row(std::string_view object, std::span<const Field> fields);

}  // namespace vulnlore::formats
