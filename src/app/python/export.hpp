#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/commands/corpus.hpp"
#include "app/python/csr.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::python {

/// Collects `corpus export` output in Arrow's and SciPy's memory layouts for zero-copy transfer.
/// Each `take_` method moves its buffers out.
class Export : public report::RowSink, public commands::MatrixSink {
 public:
  explicit Export(bool as_matrix) : as_matrix_(as_matrix) {}

  void set_columns(std::span<const std::string> columns) override;
  void add_row(std::vector<table::Cell> row) override;

  void set_matrix(const dataset::FeatureStore& features, const dataset::RowIndices& rows,
                  dataset::Representation representation) override;

  [[nodiscard]] bool is_matrix() const { return as_matrix_; }

  /// Returns (name, Arrow type name, validity, slots, text) for each column.
  nb::list take_columns();
  /// Returns (CSR tuple, column names).
  nb::tuple take_matrix();

 private:
  struct Column {
    std::string name;
    const char* type = "int64";
    /// Arrow validity bitmap, with one bit per row.
    std::vector<std::uint8_t> validity;
    /// 0, then each row's numeric value or the end offset of its text.
    std::vector<std::int64_t> slots = {0};
    std::vector<std::uint8_t> text;

    void append_cell(const table::Cell& cell);
  };

  bool as_matrix_;
  std::vector<Column> columns_;
  CsrMatrix matrix_;
  std::vector<std::string> matrix_columns_;
};

}  // namespace vulnlore::python
