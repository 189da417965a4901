#include "base/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>

#include <optional>
#ifdef VULNLORE_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

#include "base/execution_context.hpp"
#include "base/handle.hpp"

namespace vulnlore {
namespace {

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

/// Annotates a happens-before edge that TBB guarantees. ThreadSanitizer cannot see the edge,
/// because the TBB library is not instrumented.
struct SynchronizationPoint {
#ifdef VULNLORE_THREAD_SANITIZER
  void release() { __tsan_release(this); }
  void acquire() { __tsan_acquire(this); }
#else
  void release() {}
  void acquire() {}
#endif
};

/// State shared by the tasks of one parallel loop.
class LoopState {
 public:
  LoopState() { started_.release(); }
  LoopState(const LoopState&) = delete;
  LoopState& operator=(const LoopState&) = delete;
  ~LoopState() { done_.acquire(); }

  /// Wraps `task` so that it runs in the calling thread's execution context on any worker.
  auto wrap_task(const auto& task) {
    return [&task, this](const auto& item) {
      started_.acquire();
      const Handle<SynchronizationPoint, release_point> release_guard(&done_);
      const ExecutionContextScope scope(context_);
      throw_if_cancelled();
      return task(item);
    };
  }

  void acquire_completed_tasks() { done_.acquire(); }

 private:
  static void release_point(SynchronizationPoint* point) { point->release(); }

  ExecutionContext* context_ = get_execution_context();
  SynchronizationPoint started_;
  SynchronizationPoint done_;
};

}  // namespace

void set_thread_count(std::size_t count) {
  // Thread-local, so that the limit of an embedded command ends with the command's thread.
  thread_local std::optional<tbb::global_control> limit;
  limit.reset();
  if (count > 0) limit.emplace(parallelism, count);
}

std::size_t get_thread_count() { return tbb::global_control::active_value(parallelism); }

void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  LoopState loop;
  // Isolation prevents a waiting thread from stealing an outer loop's task, which would reuse
  // thread-local state that is still live.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, loop.wrap_task(task)); });
}

void run_in_parallel_ordered(std::size_t count,
                             const std::function<std::function<void()>(std::size_t)>& task) {
  constexpr std::size_t pending_results_per_thread = 16;
  using Continuation = std::function<void()>;
  using enum tbb::filter_mode;
  LoopState loop;
  std::size_t next = 0;
  const auto get_next_index = [&](tbb::flow_control& flow) {
    if (next == count) flow.stop();
    return next == count ? count : next++;
  };
  const auto run_continuation = [&](const Continuation& continuation) {
    loop.acquire_completed_tasks();
    if (continuation) continuation();
  };
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_pipeline(
        pending_results_per_thread * get_thread_count(),
        tbb::make_filter<void, std::size_t>(serial_in_order, get_next_index) &
            tbb::make_filter<std::size_t, Continuation>(parallel, loop.wrap_task(task)) &
            tbb::make_filter<Continuation, void>(serial_in_order,
                                                 loop.wrap_task(run_continuation)));
  });
}

}  // namespace vulnlore
