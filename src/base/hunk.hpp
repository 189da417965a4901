#pragma once

#include <cstdint>

namespace vulnlore {

/// A contiguous range of changed lines, with 0-based line numbers. A side whose count is 0 starts
/// at the insertion point of the other side's lines.
struct Hunk {
  std::uint32_t old_start = 0;
  std::uint32_t old_count = 0;
  std::uint32_t new_start = 0;
  std::uint32_t new_count = 0;

  [[nodiscard]] std::uint32_t get_old_end() const { return old_start + old_count; }
  [[nodiscard]] std::uint32_t get_new_end() const { return new_start + new_count; }
  bool operator==(const Hunk&) const = default;
};

}  // namespace vulnlore
