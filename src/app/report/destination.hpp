#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/report/output_options.hpp"
#include "base/atomic_output.hpp"
#include "base/table/writer.hpp"

namespace vulnlore::report {

/// Receives a result's rows as values instead of text.
class RowSink {
 public:
  virtual ~RowSink() = default;

  virtual void set_columns(std::span<const std::string> columns) = 0;
  virtual void add_row(std::vector<table::Cell> row) = 0;
};

/// The output target for a report's rows or text. Construct before running the command, so that an
/// unwritable path fails early. The output file is created only by `commit`.
class Destination {
 public:
  explicit Destination(const OutputOptions& options);

  [[nodiscard]] Format get_format() const { return format_; }
  /// False for a document format such as HTML.
  [[nodiscard]] bool has_row_format() const;
  /// True for the formats whose cells may be nested.
  [[nodiscard]] bool has_json_format() const {
    return format_ == Format::json || format_ == Format::jsonl;
  }
  [[nodiscard]] AtomicOutput& get_output() { return output_; }

  /// Starts a table. The header is deferred, so a command that fails before its first row has
  /// written nothing.
  void set_columns(std::vector<std::string> columns);
  void write_row(std::vector<table::Cell> row);
  /// Ends the current table, if any, so that text can be written after the rows.
  void finish_rows();

  /// Writes `lines` below a table on a terminal; for other formats, logs them after `commit`.
  void add_notes(std::span<const std::string> lines);
  void commit();

 private:
  table::Writer& get_writer();

  Format format_;
  RowSink* row_sink_;
  AtomicOutput output_;
  std::vector<std::string> columns_;
  std::optional<table::Writer> writer_;
  std::vector<std::string> pending_notes_;
};

}  // namespace vulnlore::report
