#pragma once

#include <cstddef>
#include <functional>

namespace vulnlore {

/// Limits the process to `count` threads; 0 means one per core.
void set_thread_count(std::size_t count);
std::size_t get_thread_count();

/// Calls `task(0)` to `task(count - 1)` on all threads. Rethrows the first exception.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task);

/// Like `run_in_parallel`, but `task` returns an optional continuation. Continuations run serially
/// in index order, and the number of pending continuations is bounded.
void run_in_parallel_ordered(std::size_t count,
                             const std::function<std::function<void()>(std::size_t)>& task);

}  // namespace vulnlore
