#pragma once

// Runs commands for Python with the GIL released.

#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include <utility>
#include "app/python/export.hpp"
#include "app/study/remote.hpp"
#include "base/execution_context.hpp"

namespace vulnlore::python {

/// Queues a running job's diagnostics. Any thread may drain the queue or cancel the job.
class CancellableJob {
 public:
  CancellableJob();

  void cancel() { context_.is_cancel_requested = true; }
  [[nodiscard]] bool is_cancelled() const { return context_.is_cancel_requested; }
  void add_diagnostic(bool is_warning, std::string message);
  /// Returns (is_warning, message) pairs.
  std::vector<std::pair<bool, std::string>> take_diagnostics();

 protected:
  ExecutionContext& get_context() { return context_; }

  auto run_without_gil(const auto& work) {
    const nb::gil_scoped_release released;
    const ExecutionContextScope scope(&context_);
    return work();
  }

 private:
  ExecutionContext context_;
  std::mutex mutex_;
  std::vector<std::pair<bool, std::string>> diagnostics_;
};

/// One command invocation.
class Call : public CancellableJob {
 public:
  /// Returns (status, rows, text). `arguments` maps keywords to lists of values, `executor` is None
  /// or a `DaskExecutor`, and `table_export`, if not null, receives the rows instead of the result.
  nb::tuple run_command(const std::vector<std::string>& path, const nb::dict& arguments,
                        const nb::dict& learners, const nb::object& executor, Export* table_export);
};

/// Executes one command's tasks on a Dask worker.
class Worker : public CancellableJob {
 public:
  Worker(const std::filesystem::path& directory, const nb::dict& learners);

  nb::bytes run_study_task(const nb::bytes& task);
  nb::bytes run_mining_task(const nb::bytes& task);

 private:
  std::filesystem::path directory_;
  study::StudyWorker cells_;
};

}  // namespace vulnlore::python
