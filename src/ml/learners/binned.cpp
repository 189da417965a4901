#include "ml/learners/binned.hpp"

#include <algorithm>
#include <array>

#include "base/parallel.hpp"
#include "ml/learners/dataset.hpp"

namespace vulnlore::learners {
namespace {

/// A column is also stored densely if at least 1 in this many rows is nonzero.
constexpr std::size_t dense_bins_inverse_frequency = 256;

bool is_small_count(float value) {
  return value >= 0 && value < max_bin_count &&
         value == static_cast<float>(static_cast<int>(value));
}

/// Returns the sorted distinct values, including zero. Small counts are deduplicated before
/// sorting.
std::vector<float> collect_distinct_values(std::span<const Entry> column) {
  std::array<bool, max_bin_count> seen = {true};
  std::vector<float> values;
  for (const auto& entry : column) {
    if (!is_small_count(entry.value) || !std::exchange(seen[entry.value], true)) {
      values.push_back(entry.value);
    }
  }
  values.push_back(0);
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

BinnedColumn bin_column(std::span<const Entry> entries, std::size_t row_count) {
  BinnedColumn column;
  const auto values = collect_distinct_values(entries);
  // A separate bin for zero can add two bins.
  const auto group_count = values.size() <= max_bin_count ? values.size() : max_bin_count - 2;
  const auto get_group = [&](std::size_t i) { return i * group_count / values.size(); };
  std::array<std::uint8_t, max_bin_count> bin_by_count{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i == 0 || get_group(i) != get_group(i - 1) || values[i] == 0 || values[i - 1] == 0) {
      column.bins.push_back({values[i]});
    }
    column.bins.back().max = values[i];
    if (is_small_count(values[i])) bin_by_count[values[i]] = column.bins.size() - 1;
  }
  column.zero_bin = bin_by_count[0];
  if (entries.size() * dense_bins_inverse_frequency >= row_count) {
    column.dense.assign(row_count, column.zero_bin);
  }
  column.rows.reserve(entries.size());
  column.row_bins.reserve(entries.size());
  for (const auto& [row, value] : entries) {
    const auto& bins = column.bins;
    const std::uint8_t bin =
        is_small_count(value)
            ? bin_by_count[value]
            : std::ranges::lower_bound(bins, value, {}, &BinnedColumn::Bin::max) - bins.begin();
    column.rows.push_back(row);
    column.row_bins.push_back(bin);
    if (!column.dense.empty()) column.dense[row] = bin;
  }
  return column;
}

}  // namespace

std::vector<BinnedColumn> bin_columns(const SparseMatrix& rows) {
  const auto by_column = transpose_matrix(rows);
  std::vector<BinnedColumn> columns(rows.get_column_count());
  run_in_parallel(columns.size(), [&](std::size_t i) {
    columns[i] = bin_column(by_column.get_row(i), rows.get_row_count());
  });
  return columns;
}

}  // namespace vulnlore::learners
