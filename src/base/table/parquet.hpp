#pragma once

// The Parquet writer is a dynamically loaded module, so that Arrow is an optional dependency and
// other commands do not pay for loading it.

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/table/cell.hpp"

namespace vulnlore::table {

class ParquetWriter {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  virtual ~ParquetWriter() = default;

  /// Cells may be null, boolean, numeric, UTF-8 text or JSON. The first row group determines each
  /// column's type; an all-null column has an integer type.
  virtual void write_row_group(std::span<const std::vector<Cell>> rows) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<ParquetWriter> make_parquet_writer(const std::vector<std::string>& columns,
                                                   const ParquetWriter::Sink& sink);

/// The signature of the module's exported function `vulnlore_new_parquet_writer`.
using NewParquetWriter = ParquetWriter*(const std::vector<std::string>& columns,
                                        const ParquetWriter::Sink& sink);

}  // namespace vulnlore::table
