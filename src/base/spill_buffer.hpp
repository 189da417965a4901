#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

namespace vulnlore {

/// Writes to a pipe or terminal without depending on its reader's speed. After blocking for
/// `max_wait` in total, it collects the remaining output in a temporary file until `flush`.
/// Both functions return false and set `errno` on a write error.
class SpillBuffer {
 public:
  SpillBuffer(int descriptor, std::chrono::milliseconds max_wait)
      : descriptor_(descriptor), remaining_wait_(max_wait) {}
  SpillBuffer(const SpillBuffer&) = delete;
  SpillBuffer& operator=(const SpillBuffer&) = delete;
  ~SpillBuffer();

  [[nodiscard]] bool write(std::string_view bytes);
  /// Blocks until all output is written.
  [[nodiscard]] bool flush();

 private:
  bool wait_until_writable();
  /// Removes what it has written from `bytes`, also on failure.
  bool append_to_spill_file(std::string_view& bytes);

  int descriptor_;
  std::chrono::steady_clock::duration remaining_wait_;
  int spill_descriptor_ = -1;
  /// Follows the content of the spill file.
  std::string pending_;
};

}  // namespace vulnlore
