#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/atomic_output.hpp"
#include "base/table/cell.hpp"
#include "base/table/parquet.hpp"

namespace vulnlore::table {

enum class Format { table, json, jsonl, csv, parquet };

/// Writes rows in any Format. All formats are streamed except `table`, which must align columns.
class Writer {
 public:
  Writer(AtomicOutput& output, Format format, std::vector<std::string> columns);

  /// `row` has one cell per column.
  void write_row(std::vector<Cell> row);
  /// Writes the end of the table. The caller commits the output.
  void finish();

 private:
  AtomicOutput& output_;
  Format format_;
  std::vector<std::string> columns_;
  std::vector<std::vector<Cell>> buffered_rows_;
  std::size_t row_count_ = 0;
  std::unique_ptr<ParquetWriter> parquet_;
};

}  // namespace vulnlore::table
