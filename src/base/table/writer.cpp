#include "base/table/writer.hpp"

#include <utility>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/formats/csv.hpp"
#include "base/table/terminal.hpp"
#include "base/text.hpp"

namespace vulnlore::table {
namespace {

constexpr std::size_t parquet_row_group_size = 16'384;

std::string format_csv_record(const std::vector<Cell>& row, bool is_for_terminal = false) {
  std::string record;
  for (const auto& cell : row) {
    const auto text = is_for_terminal ? escape_control_characters(to_text(cell))
                                      : replace_invalid_utf8(to_text(cell));
    record += is_number(cell) ? text : formats::format_csv_field(text);
    record += &cell == &row.back() ? '\n' : ',';
  }
  return record;
}

}  // namespace

Writer::Writer(AtomicOutput& output, Format format, std::vector<std::string> columns)
    : output_(output), format_(format), columns_(std::move(columns)) {
  if (format_ == Format::csv) output_.write(format_csv_record({columns_.begin(), columns_.end()}));
  if (format_ == Format::json) output_.write("[");
  if (format_ != Format::parquet) return;
  if (output_.get_terminal_width())
    throw Error("cannot write Parquet to a terminal; specify an output file with -o");
  parquet_ = make_parquet_writer(columns_, [&output](auto bytes) { output.write(bytes); });
}

void Writer::write_row(std::vector<Cell> row) {
  switch (format_) {
    case Format::table:
      buffered_rows_.push_back(std::move(row));
      break;
    case Format::json:
      output_.write((row_count_ == 0 ? "\n" : ",\n") + format_json_object(columns_, row));
      break;
    case Format::jsonl:
      output_.write(format_json_object(columns_, row) + '\n');
      break;
    case Format::csv:
      output_.write(format_csv_record(row, output_.get_terminal_width().has_value()));
      break;
    case Format::parquet:
      for (auto& cell : row) {
        // The Parquet module does not link the JSON writer.
        if (std::holds_alternative<List>(cell) || std::holds_alternative<Object>(cell)) {
          cell = RawJson{to_json(cell)};
        }
        if (const auto* number = std::get_if<ExactNumber>(&cell)) cell = auto(number->value);
        if (auto* text = std::get_if<std::string>(&cell))
          *text = replace_invalid_utf8(std::move(*text));
      }
      buffered_rows_.push_back(std::move(row));
      if (buffered_rows_.size() == parquet_row_group_size)
        parquet_->write_row_group(std::exchange(buffered_rows_, {}));
      break;
  }
  ++row_count_;
}

void Writer::finish() {
  if (format_ == Format::json) output_.write("\n]\n");
  if (format_ == Format::table) write_aligned_table(output_, columns_, buffered_rows_);
  if (format_ != Format::parquet) return;
  parquet_->write_row_group(buffered_rows_);
  parquet_->finish();
}

}  // namespace vulnlore::table
