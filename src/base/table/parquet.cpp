#include "base/table/parquet.hpp"

#include "base/module.hpp"

namespace vulnlore::table {

std::unique_ptr<ParquetWriter> make_parquet_writer(const std::vector<std::string>& columns,
                                                   const ParquetWriter::Sink& sink) {
  auto* const create_writer = reinterpret_cast<NewParquetWriter*>(load_module_function(
      "parquet", "vulnlore_new_parquet_writer",
      "Parquet needs its module: install the conda package vulnlore-parquet, or "
      "use `scripts/run` in a checkout"));
  return std::unique_ptr<ParquetWriter>(create_writer(columns, sink));
}

}  // namespace vulnlore::table
