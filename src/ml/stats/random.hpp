#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace vulnlore::stats {

/// SplitMix64. The standard library's distributions are implementation-defined, and a seed must
/// produce the same sample on every platform.
class Random {
 public:
  /// Each `stream` of a `seed` is an independent sequence.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = draw_bits() + stream;
    state_ = draw_bits();
  }

  std::uint64_t draw_bits() {
    auto bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  std::size_t draw_index(std::size_t limit) { return draw_bits() % limit; }
  /// Returns a value in [0, 1).
  double draw_uniform() { return static_cast<double>(draw_bits() >> 11U) * 0x1p-53; }
  bool draw_bernoulli(double probability) { return draw_uniform() < probability; }

  double draw_normal() {
    const double radius = std::sqrt(-2 * std::log(1 - draw_uniform()));
    return radius * std::cos(2 * std::numbers::pi * draw_uniform());
  }

  template <class T>
  void shuffle_items(std::vector<T>& items) {
    for (auto remaining = items.size(); remaining > 1; --remaining)
      std::swap(items[remaining - 1], items[draw_index(remaining)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace vulnlore::stats
