#include "ml/learners/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace vulnlore::learners {
namespace {

double compute_purity(const WeightSums& weights) {
  const double negative = weights.total - weights.positive;
  return weights.total > 0
             ? (weights.positive * weights.positive + negative * negative) / weights.total
             : 0;
}

}  // namespace

void Histogram::sort_used_bins() {
  std::array<std::uint64_t, max_bin_count / 64> words{};
  for (std::size_t i = 0; i < used_count_; ++i) {
    words[used_bins_[i] / 64] |= std::uint64_t{1} << (used_bins_[i] % 64);
  }
  auto* next = used_bins_.data();
  for (std::size_t word = 0; word < words.size(); ++word) {
    for (auto bits = words[word]; bits != 0; bits &= bits - 1) {
      *next++ = word * 64 + std::countr_zero(bits);
    }
  }
}

Split Histogram::find_split(const BinnedColumn& column, const Node& node, stats::Random* random) {
  sort_used_bins();
  const auto& bins = column.bins;
  const float random_threshold =
      random == nullptr ? 0
                        : std::lerp(bins[used_bins_[0]].min, bins[used_bins_[used_count_ - 1]].min,
                                    random->draw_uniform());
  Split best;
  WeightSums left;
  std::uint32_t left_row_count = 0;
  for (std::size_t i = 0; i + 1 < used_count_; ++i) {
    left += weight_sums_[used_bins_[i]];
    left_row_count += row_counts_[used_bins_[i]];
    const float below = bins[used_bins_[i]].max;
    const float above = bins[used_bins_[i + 1]].min;
    if (random != nullptr && random_threshold >= above) continue;
    const double gain = compute_purity(left) + compute_purity(node.weights - left);
    if (gain > best.gain &&
        std::min(left_row_count, node.row_count - left_row_count) >= node.min_rows_per_side) {
      const float midpoint =
          random != nullptr ? std::max(random_threshold, below) : below / 2 + above / 2;
      best = {.gain = gain, .threshold = midpoint < above ? midpoint : below};
    }
    if (random != nullptr) break;
  }
  return best;
}

}  // namespace vulnlore::learners
