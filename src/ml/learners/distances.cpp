#include "ml/learners/distances.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/vectorized.hpp"
#include "ml/learners/dataset.hpp"

namespace vulnlore::learners {
namespace {

constexpr std::size_t tile_rows = 32;
/// The number of queries processed per tile while the tile is in the CPU cache.
constexpr std::size_t queries_per_pass = 16;
constexpr std::size_t tiled_inverse_frequency = 12;
constexpr std::uint32_t not_dense = UINT32_MAX;

/// The columns of `query` are dense indices.
VULNLORE_VECTORISED void compute_tile_distances(const float* tile, const double* squared_norms,
                                                std::span<const Entry> query,
                                                double query_squared_norm,
                                                double* __restrict distances) {
  std::array<double, tile_rows> products{};
  for (const auto& [dense_index, value] : query) {
    const double factor = value;
#pragma GCC unroll 32
    for (std::size_t i = 0; i < tile_rows; ++i)
      products[i] += factor * tile[dense_index * tile_rows + i];
  }
  for (std::size_t i = 0; i < tile_rows; ++i) {
    distances[i] = query_squared_norm + squared_norms[i] - 2 * products[i];
  }
}

}  // namespace

DistanceIndex::DistanceIndex(const SparseMatrix& references)
    : reference_count_(references.get_row_count()),
      by_column_(transpose_matrix(references)),
      squared_norms_((reference_count_ + tile_rows - 1) / tile_rows * tile_rows) {
  for (std::size_t column = 0; column < references.get_column_count(); ++column) {
    const bool is_common =
        by_column_.get_row(column).size() * tiled_inverse_frequency >= reference_count_;
    dense_indices_.push_back(is_common ? dense_column_count_++ : not_dense);
  }
  tiles_.resize(squared_norms_.size() * dense_column_count_);
  for (std::size_t row = 0; row < reference_count_; ++row) {
    const auto start = row / tile_rows * tile_rows * dense_column_count_ + row % tile_rows;
    for (const auto& [column, value] : references.get_row(row)) {
      squared_norms_[row] += double{value} * value;
      const auto dense_index = dense_indices_[column];
      if (dense_index != not_dense) tiles_[start + dense_index * tile_rows] = value;
    }
  }
}

void DistanceIndex::compute_distances(const SparseMatrix& queries, std::size_t first,
                                      std::size_t count,
                                      const DistanceHandler& on_distances) const {
  const auto padded_count = squared_norms_.size();
  std::vector<double> distances(queries_per_pass * padded_count);
  for (const auto end = first + count; first < end; first += queries_per_pass) {
    const auto size = std::min(queries_per_pass, end - first);
    std::array<std::vector<Entry>, queries_per_pass> dense_parts;
    std::array<double, queries_per_pass> squared_norms{};
    for (std::size_t query = 0; query < size; ++query) {
      for (const auto& [column, value] : queries.get_row(first + query)) {
        squared_norms[query] += double{value} * value;
        const auto dense_index = dense_indices_[column];
        if (dense_index != not_dense) dense_parts[query].push_back({dense_index, value});
      }
    }
    for (std::size_t row = 0; row < padded_count; row += tile_rows) {
      for (std::size_t query = 0; query < size; ++query) {
        compute_tile_distances(tiles_.data() + row * dense_column_count_, &squared_norms_[row],
                               dense_parts[query], squared_norms[query],
                               &distances[query * padded_count + row]);
      }
    }
    for (std::size_t query = 0; query < size; ++query) {
      const auto query_distances =
          std::span(distances).subspan(query * padded_count, reference_count_);
      for (const auto& [column, value] : queries.get_row(first + query)) {
        if (dense_indices_[column] != not_dense) continue;
        for (const auto& [row, other] : by_column_.get_row(column))
          query_distances[row] -= 2.0 * value * other;
      }
      on_distances(first + query, query_distances);
    }
  }
}

std::vector<Neighbor> find_nearest(std::span<const double> squared_distances, std::size_t count) {
  std::vector<Neighbor> neighbors;
  double limit = INFINITY;
  for (std::uint32_t row = 0; row < squared_distances.size(); ++row) {
    if (!(squared_distances[row] < limit)) continue;
    // Rounding can make a distance negative.
    const double distance = std::max(squared_distances[row], 0.0);
    neighbors.insert(std::ranges::upper_bound(neighbors, distance, {}, &Neighbor::squared_distance),
                     {distance, row});
    if (neighbors.size() > count) neighbors.pop_back();
    if (neighbors.size() == count) limit = neighbors.back().squared_distance;
  }
  return neighbors;
}

}  // namespace vulnlore::learners
