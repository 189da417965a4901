#include "app/report/destination.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/logging.hpp"
#include "base/table/terminal.hpp"

namespace vulnlore::report {
namespace {

const std::map<Format, table::Format> row_formats = {{Format::table, table::Format::table},
                                                     {Format::json, table::Format::json},
                                                     {Format::jsonl, table::Format::jsonl},
                                                     {Format::csv, table::Format::csv},
                                                     {Format::parquet, table::Format::parquet}};

}  // namespace

Destination::Destination(const OutputOptions& options)
    : format_(options.format),
      row_sink_(options.file.empty() || options.file == "-" ? options.row_sink : nullptr),
      output_(options.file) {}

bool Destination::has_row_format() const { return row_formats.contains(format_); }

void Destination::set_columns(std::vector<std::string> columns) {
  if (row_sink_ != nullptr) return row_sink_->set_columns(columns);
  columns_ = std::move(columns);
}

table::Writer& Destination::get_writer() {
  if (!writer_) writer_.emplace(output_, row_formats.at(format_), columns_);
  return *writer_;
}

void Destination::write_row(std::vector<table::Cell> row) {
  if (row_sink_ != nullptr) return row_sink_->add_row(std::move(row));
  get_writer().write_row(std::move(row));
}

void Destination::finish_rows() {
  if (columns_.empty()) return;
  get_writer().finish();
  writer_.reset();
  columns_.clear();
}

void Destination::add_notes(std::span<const std::string> lines) {
  if (format_ != Format::table) return pending_notes_.append_range(lines);
  finish_rows();
  for (const auto& line : lines) table::write_note(output_, line);
}

void Destination::commit() {
  finish_rows();
  output_.commit();
  std::ranges::for_each(std::exchange(pending_notes_, {}), log_info);
}

}  // namespace vulnlore::report
