#pragma once

// Sends diagnostics to the thread's execution context. Every function is thread-safe and escapes
// untrusted text.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

namespace vulnlore {

void log_info(std::string_view message);

void log_warning(std::string_view message);

/// Progress counter that stays silent for short operations. It reports once per
/// `progress_interval` of the execution context.
class Progress {
 public:
  /// A `total` of 0 means unknown.
  explicit Progress(std::string label, std::size_t total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::size_t step_count = 1);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::size_t total_;
  std::atomic<std::size_t> completed_ = 0;
  std::atomic<Clock::time_point> next_report_;
};

}  // namespace vulnlore
