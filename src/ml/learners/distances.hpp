#pragma once

// Squared Euclidean distances to a fixed set of reference rows, for k-NN, kernels and SMOTE.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ml/learners/matrix.hpp"

namespace vulnlore::learners {

class DistanceIndex {
 public:
  explicit DistanceIndex(const SparseMatrix& references);

  using DistanceHandler = std::function<void(std::size_t query, std::span<const double> distances)>;
  /// Calls `on_distances` in order for rows [`first`, `first` + `count`) of `queries`.
  void compute_distances(const SparseMatrix& queries, std::size_t first, std::size_t count,
                         const DistanceHandler& on_distances) const;

 private:
  std::size_t reference_count_;
  /// Frequent columns are stored in dense tiles of a few rows; the others are in `by_column_`.
  std::vector<std::uint32_t> dense_indices_;
  std::size_t dense_column_count_ = 0;
  std::vector<float> tiles_;
  SparseMatrix by_column_;
  std::vector<double> squared_norms_;
};

struct Neighbor {
  double squared_distance;
  std::uint32_t row;
};

/// Returns the `count` nearest rows, nearest first. Ties are broken by the lower row index.
std::vector<Neighbor> find_nearest(std::span<const double> squared_distances, std::size_t count);

}  // namespace vulnlore::learners
