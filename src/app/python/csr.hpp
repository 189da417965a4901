#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "app/python/objects.hpp"
#include "base/error.hpp"
#include "ml/learners/matrix.hpp"

namespace vulnlore::python {

/// A sparse matrix in SciPy's CSR layout.
struct CsrMatrix {
  std::size_t column_count = 0;
  std::vector<float> values;
  std::vector<std::int32_t> indices;
  std::vector<std::int32_t> row_offsets = {0};

  void add_rows(const learners::SparseMatrix& rows, std::size_t first_row, std::size_t row_count) {
    for (auto row = first_row; row < first_row + row_count; ++row) {
      for (const auto& [column, value] : rows.get_row(row)) {
        indices.push_back(column);
        values.push_back(value);
      }
      if (values.size() > INT32_MAX) throw Error("a matrix may have at most 2^31 - 1 entries");
      row_offsets.push_back(values.size());
    }
  }

  /// Returns (values, indices, row_offsets, column_count). Requires the GIL.
  nb::tuple release_to_python() && {
    return nb::make_tuple(make_memoryview(std::move(values)), make_memoryview(std::move(indices)),
                          make_memoryview(std::move(row_offsets)), column_count);
  }
};

}  // namespace vulnlore::python
