#include "base/formats/row_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/formats/column_map.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"

namespace vulnlore::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_lines_above_header = 50;

/// Markdown code fences and table delimiter rows also count as empty.
bool is_empty_row(const CsvRecord& record) {
  return record.error.empty() && std::ranges::all_of(record.fields, [](const auto& cell) {
           return trim_cell(cell).find_first_not_of("-:") == std::string_view::npos ||
                  is_code_fence(cell);
         });
}

struct HeaderMatch {
  CsvRecord header;
  /// Positioned at the row after `header`.
  CsvReader reader;
};

/// Tries each separator on the first records. Returns the record that has all required `fields`
/// and matches the most fields.
std::optional<HeaderMatch> find_header(std::string_view text, std::span<const Field> fields) {
  std::optional<HeaderMatch> best;
  std::size_t max_mapped_count = 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvReader reader(text, separator);
    for (CsvRecord record;
         reader.read_record(record) && record.line <= max_lines_above_header + 1;) {
      const ColumnMap columns(fields, record.fields);
      if (columns.count_mapped_fields() <= max_mapped_count || is_empty_row(record)) continue;
      if (columns.find_missing_field(record.fields.size()) != nullptr) continue;
      max_mapped_count = columns.count_mapped_fields();
      best = HeaderMatch{record, reader};
    }
  }
  return best;
}

Error make_missing_header_error(const fs::path& file, std::span<const Field> fields) {
  std::vector<std::string> required_names;
  for (const auto& field : fields) {
    if (field.required)
      required_names.push_back(fmt::format("'{}'", fmt::join(field.names, "' or '")));
  }
  return {file, 1,
          fmt::format("no header row with a column {} in the first {} lines",
                      fmt::join(required_names, " and "), max_lines_above_header + 1)};
}

/// Converts the records below one header to rows. Errors have no file context.
class Header {
 public:
  Header(const CsvRecord& record, std::span<const Field> fields)
      : fields_(fields), columns_(fields, record.fields), names_(record.fields) {
    if (!record.error.empty()) throw Error(record.error);
    if (const auto column = columns_.find_duplicate_column()) {
      throw Error(fmt::format("two columns are named '{}'", record.fields[*column]));
    }
    for (const auto& name : record.fields) keys_.insert(normalize_column_name(name));
    for (const auto& field : fields) {
      for (const auto name : field.names) keys_.insert(normalize_column_name(name));
    }
  }

  /// Concatenated files repeat the header, possibly with a different column order.
  [[nodiscard]] bool is_replaced_by(const CsvRecord& record) const {
    if (!record.error.empty() || !keys_.contains(normalize_column_name(record.fields.front())))
      return false;
    // In a one-column table, a value such as "Description:" can resemble a header.
    if (names_.size() == 1) return record.fields == names_;
    const ColumnMap other(fields_, record.fields);
    return other.count_mapped_fields() >=
               std::min<std::size_t>(columns_.count_mapped_fields(), 2) &&
           other.find_missing_field(record.fields.size()) == nullptr;
  }

  Row make_row(const CsvRecord& record) {
    if (!record.error.empty()) throw Error(record.error);
    const auto& cells = record.fields;
    if (const auto* field = columns_.find_missing_field(cells.size())) {
      throw Error(fmt::format("this row ends before the column '{}'", field->names.front()));
    }
    // Some exporters end every row with a separator. In only one row, it indicates shifted cells.
    auto cell_count = cells.size();
    while (!has_exact_width_row_ && cell_count > names_.size() &&
           trim_whitespace(cells[cell_count - 1]).empty())
      --cell_count;
    if (cell_count > names_.size()) {
      throw Error(
          fmt::format("{} fields, but the header has {}; quote a field that contains the "
                      "separator",
                      cell_count, names_.size()));
    }
    has_exact_width_row_ |= cells.size() == names_.size();
    return columns_.make_row([&](const Field& /*field*/, std::size_t column) {
      return std::string(column < cells.size() ? strip_formula_guard(cells[column]) : "");
    });
  }

 private:
  std::span<const Field> fields_;
  ColumnMap columns_;
  std::vector<std::string> names_;
  std::set<std::string> keys_;
  bool has_exact_width_row_ = false;
};

std::expected<Row, Error> try_make_row(const fs::path& file, std::size_t line, auto build_row) {
  try {
    auto row = build_row();
    row.line = line;
    return row;
  } catch (const Error& error) {
    return std::unexpected(add_location(error, file, line));
  }
}

void dispatch_row(const std::expected<Row, Error>& row, const RowHandler& on_row,
                  const ErrorHandler& on_row_error) {
  try {
    if (!row) throw Error(row.error());
    on_row(*row);
  } catch (const Error& error) {
    if (!on_row_error) throw;
    on_row_error(error);
  }
}

}  // namespace

std::generator<std::expected<Row, Error>> generate_csv_rows(std::string_view prefix,
                                                            ChunkReader read_chunk, fs::path file,
                                                            std::span<const Field> fields,
                                                            std::size_t max_record_bytes) {
  require_text(prefix, file);
  auto found = find_header(prefix, fields);
  if (!found) throw make_missing_header_error(file, fields);
  auto& record = found->header;
  const auto make_header = [&] {
    return with_line_context(file, record.line, [&] { return Header(record, fields); });
  };
  auto header = make_header();
  found->reader.set_chunk_reader(std::move(read_chunk), max_record_bytes);
  while (found->reader.read_record(record)) {
    if (is_empty_row(record)) continue;
    if (header.is_replaced_by(record)) {
      header = make_header();
    } else {
      co_yield try_make_row(file, record.line, [&] { return header.make_row(record); });
    }
  }
}

void stream_csv_rows(std::string_view prefix, const ChunkReader& read_chunk, const fs::path& file,
                     std::span<const Field> fields, const RowHandler& on_row,
                     const ErrorHandler& on_row_error, std::size_t max_record_bytes) {
  for (const auto& row : generate_csv_rows(prefix, read_chunk, file, fields, max_record_bytes)) {
    dispatch_row(row, on_row, on_row_error);
  }
}

bool has_csv_header(std::string_view prefix, std::span<const Field> fields) {
  return find_header(prefix, fields).has_value();
}

void reject_json_array(std::string_view text, const fs::path& file) {
  const auto data = skip_to_data(text);
  if (data.starts_with('[') && trim_whitespace(data.substr(1)).starts_with('{')) {
    throw Error(file, 1, "this is a JSON array; expected JSON Lines, with one object per line");
  }
}

void parse_rows(std::string_view text, const fs::path& file, std::span<const Field> fields,
                const RowHandler& on_row, const ErrorHandler& on_row_error) {
  if (trim_whitespace(text).empty()) throw Error(file, "the file is empty");
  reject_json_array(text, file);
  if (!skip_to_data(text).starts_with('{')) {
    return stream_csv_rows(text, {}, file, fields, on_row, on_row_error, SIZE_MAX);
  }
  for_each_line(text, [&](std::string_view line, std::size_t number) {
    if (!is_data_line(line)) return;
    dispatch_row(try_make_row(file, number, [&] { return parse_json_row(line, fields); }), on_row,
                 on_row_error);
  });
}

void read_rows(const fs::path& file, std::span<const Field> fields, const RowHandler& on_row,
               const ErrorHandler& on_row_error) {
  parse_rows(read_text(file, max_table_bytes), file, fields, on_row, on_row_error);
}

}  // namespace vulnlore::formats
