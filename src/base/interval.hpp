#pragma once

#include <compare>

namespace vulnlore {

/// The half-open interval [begin, end) of byte offsets, line indices or element indices.
template <class T>
struct Interval {
  T begin = 0;
  T end = 0;

  [[nodiscard]] constexpr T size() const { return end - begin; }
  [[nodiscard]] constexpr bool empty() const { return begin >= end; }
  [[nodiscard]] constexpr bool contains(Interval inner) const {
    return begin <= inner.begin && inner.end <= end;
  }
  constexpr auto operator<=>(const Interval&) const = default;
};

}  // namespace vulnlore
