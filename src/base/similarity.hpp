#pragma once

// Similarity of two sorted ranges, which are multisets if they contain duplicates.

#include <algorithm>
#include <cstddef>

namespace vulnlore {

/// Returns the size of the intersection without materializing it.
std::size_t count_common_elements(const auto& left, const auto& right) {
  std::size_t count = 0;
  auto left_iterator = left.begin();
  auto right_iterator = right.begin();
  while (left_iterator != left.end() && right_iterator != right.end()) {
    const bool is_left_next = !(*right_iterator < *left_iterator);
    const bool is_right_next = !(*left_iterator < *right_iterator);
    count += is_left_next && is_right_next ? 1 : 0;
    if (is_left_next) ++left_iterator;
    if (is_right_next) ++right_iterator;
  }
  return count;
}

/// Returns 2 * intersection / (sum of sizes + `smoothing`), or 0 if both ranges are empty.
double compute_dice(const auto& left, const auto& right, std::size_t smoothing = 0) {
  return 2.0 * count_common_elements(left, right) /
         std::max<std::size_t>(1, left.size() + right.size() + smoothing);
}

/// Returns intersection / union, or 0 if both ranges are empty.
double compute_jaccard(const auto& left, const auto& right) {
  const auto common_count = count_common_elements(left, right);
  return static_cast<double>(common_count) /
         std::max<std::size_t>(1, left.size() + right.size() - common_count);
}

}  // namespace vulnlore
