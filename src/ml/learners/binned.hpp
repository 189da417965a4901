#pragma once

// Columns quantized to at most 256 bins, so that split search uses histograms instead of sorting.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ml/learners/matrix.hpp"

namespace vulnlore::learners {

constexpr std::size_t max_bin_count = 256;

struct BinnedColumn {
  /// A bin's value range. Zero always has its own bin, as does each value if there are few enough.
  struct Bin {
    float min = 0;
    float max = 0;
  };

  std::vector<Bin> bins;
  std::uint8_t zero_bin = 0;
  /// The indices and the bins of the nonzero rows.
  std::vector<std::uint32_t> rows;
  std::vector<std::uint8_t> row_bins;
  /// The bin of every row; empty for a very sparse column.
  std::vector<std::uint8_t> dense;
};

std::vector<BinnedColumn> bin_columns(const SparseMatrix& rows);

}  // namespace vulnlore::learners
