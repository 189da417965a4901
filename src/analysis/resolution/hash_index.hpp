#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace vulnlore::resolution {

/// Combines a name hash with the scope that it is looked up in.
constexpr std::uint64_t combine_keys(std::uint64_t hash, std::uint64_t scope) {
  const auto mixed = (hash ^ (scope * 0x9E3779B97F4A7C15)) * 0xBF58476D1CE4E5B9;
  return mixed ^ (mixed >> 31U);
}

/// Immutable multimap from well-mixed 64-bit keys. It is built with three allocations, where
/// `std::unordered_multimap` would make one for each of a program's million symbols.
template <class Item>
class HashIndex {
 public:
  void add_item(std::uint64_t key, Item item) { pending_.emplace_back(key, item); }

  /// Makes the added items visible. Items with equal keys keep their order.
  void build_buckets() {
    std::ranges::stable_sort(pending_, {}, &std::pair<std::uint64_t, Item>::first);
    const auto bucket_count = std::bit_ceil(pending_.size() + 2);
    shift_ = std::countl_zero(bucket_count) + 1;
    bucket_starts_.assign(bucket_count + 1, 0);
    for (const auto& [key, item] : pending_) {
      keys_.push_back(key);
      items_.push_back(item);
      ++bucket_starts_[(key >> shift_) + 1];
    }
    std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
    pending_ = {};
  }

  [[nodiscard]] std::span<const Item> find_items(std::uint64_t key) const {
    const auto bucket = key >> shift_;
    const auto [first, last] = std::equal_range(keys_.begin() + bucket_starts_[bucket],
                                                keys_.begin() + bucket_starts_[bucket + 1], key);
    return std::span(items_).subspan(first - keys_.begin(), last - first);
  }

 private:
  std::vector<std::pair<std::uint64_t, Item>> pending_;
  std::vector<std::uint64_t> keys_;
  std::vector<Item> items_;
  std::vector<std::uint32_t> bucket_starts_ = {0, 0, 0};
  int shift_ = 63;
};

}  // namespace vulnlore::resolution
