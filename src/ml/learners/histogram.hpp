#pragma once

// Per-bin class weights of one column, and the search for the column's best split.

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "ml/learners/binned.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::learners {

struct WeightSums {
  double total = 0;
  double positive = 0;

  void operator+=(const WeightSums& other) {
    total += other.total;
    positive += other.positive;
  }
  WeightSums operator-(const WeightSums& other) const {
    return {total - other.total, positive - other.positive};
  }
};

struct Split {
  /// Increases as the Gini impurity of the two children decreases.
  double gain = -1;
  std::uint32_t column = 0;
  float threshold = 0;
};

class Histogram {
 public:
  void add_rows(std::uint8_t bin, const WeightSums& weights, std::uint32_t row_count = 1) {
    used_bins_[used_count_] = bin;
    used_count_ += row_counts_[bin] == 0 ? 1 : 0;
    row_counts_[bin] += row_count;
    weight_sums_[bin] += weights;
  }

  /// Adds to `bin` the part of the node totals `weights` and `row_count` that no bin contains yet.
  void add_remainder(std::uint8_t bin, WeightSums weights, std::uint32_t row_count) {
    for (std::size_t i = 0; i < used_count_; ++i) {
      weights = weights - weight_sums_[used_bins_[i]];
      row_count -= row_counts_[used_bins_[i]];
    }
    if (row_count > 0) add_rows(bin, weights, row_count);
  }

  [[nodiscard]] bool has_multiple_bins() const { return used_count_ > 1; }

  void clear() {
    for (; used_count_ > 0; --used_count_) {
      row_counts_[used_bins_[used_count_ - 1]] = 0;
      weight_sums_[used_bins_[used_count_ - 1]] = {};
    }
  }

  struct Node {
    WeightSums weights;
    std::uint32_t row_count = 0;
    std::uint32_t min_rows_per_side = 1;
  };

  /// Returns the best split or, if `random` is not null, a split at a uniformly drawn threshold.
  Split find_split(const BinnedColumn& column, const Node& node, stats::Random* random);

 private:
  void sort_used_bins();

  std::array<WeightSums, max_bin_count> weight_sums_{};
  std::array<std::uint32_t, max_bin_count> row_counts_{};
  std::array<std::uint8_t, max_bin_count + 1> used_bins_{};
  std::size_t used_count_ = 0;
};

}  // namespace vulnlore::learners
