#include "app/python/call.hpp"

#include <nanobind/stl/string.h>

#include <cstdlib>

#include "app/python/learners.hpp"
#include "app/python/rows.hpp"
#include "app/registry/command.hpp"
#include "corpus/mining/distributed_mining.hpp"

namespace vulnlore::python {
namespace {

class MemoryFile {
 public:
  MemoryFile() : stream_(open_memstream(&bytes_, &size_)) {
    if (stream_ == nullptr) throw std::bad_alloc();
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() {
    std::fclose(stream_);
    std::free(bytes_);
  }

  [[nodiscard]] std::FILE* get_stream() const { return stream_; }
  /// Returns the bytes written up to the last flush of the stream.
  [[nodiscard]] std::string_view get_bytes() const { return {bytes_, size_}; }

 private:
  char* bytes_ = nullptr;
  std::size_t size_ = 0;
  std::FILE* stream_;
};

TaskExecutor make_task_executor(const nb::object& executor) {
  if (executor.is_none()) return {};
  return [&executor](std::span<const std::string> tasks, const auto& on_result) {
    const nb::gil_scoped_acquire gil;
    nb::list items;
    for (const auto& task : tasks) items.append(to_bytes(task));
    executor(items,
             nb::cpp_function([&](std::size_t index, const nb::bytes& result, std::string error) {
               const TaskResult task_result{index, to_std_string(result), std::move(error)};
               const nb::gil_scoped_release released;
               on_result(task_result);
             }));
  };
}

registry::Value convert_value(nb::handle value) {
  if (nb::isinstance<nb::bytes>(value)) return to_std_string(nb::borrow<nb::bytes>(value));
  if (nb::isinstance<nb::bool_>(value)) return value.is(Py_True);
  if (std::uint64_t integer = 0; nb::try_cast(value, integer, /*convert=*/false)) return integer;
  if (nb::isinstance<nb::float_>(value)) return nb::cast<double>(value);
  // `value` is a negative integer or exceeds the uint64 range.
  return std::string(nb::str(value).c_str());
}

registry::Arguments convert_arguments(const nb::dict& arguments) {
  registry::Arguments converted;
  for (const auto& [keyword, values] : arguments) {
    auto& list = converted[nb::str(keyword).c_str()];
    for (const auto value : values) list.push_back(convert_value(value));
  }
  return converted;
}

}  // namespace

CancellableJob::CancellableJob() {
  context_.on_diagnostic = [this](const Diagnostic& diagnostic) {
    if (!diagnostic.message.empty())
      add_diagnostic(diagnostic.severity == Severity::warning, diagnostic.message);
  };
}

void CancellableJob::add_diagnostic(bool is_warning, std::string message) {
  const std::scoped_lock lock(mutex_);
  diagnostics_.emplace_back(is_warning, std::move(message));
}

std::vector<std::pair<bool, std::string>> CancellableJob::take_diagnostics() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(diagnostics_, {});
}

nb::tuple Call::run_command(const std::vector<std::string>& path, const nb::dict& arguments,
                            const nb::dict& learners, const nb::object& executor,
                            Export* table_export) {
  auto values = convert_arguments(arguments);
  const auto external_learners = make_external_learners(learners);
  registry::Extensions extensions{.executor = make_task_executor(executor),
                                  .external_learners = &external_learners};
  const std::vector<registry::Value> row_format = {std::string("jsonl")};
  RowCollector rows;
  if (table_export != nullptr) {
    values["format"] = row_format;
    extensions.row_sink = table_export;
    if (table_export->is_matrix()) extensions.matrix_sink = table_export;
  } else if (values.contains("format") && values.at("format") == row_format) {
    extensions.row_sink = &rows;
  }
  const MemoryFile output;
  get_context().output = output.get_stream();
  const auto status = run_without_gil(
      [&] { return registry::run_command(registry::get_command(path), values, extensions); });
  return nb::make_tuple(std::to_underlying(status), rows.take_rows(), to_bytes(output.get_bytes()));
}

Worker::Worker(const std::filesystem::path& directory, const nb::dict& learners)
    : directory_(directory), cells_(directory, make_external_learners(learners)) {}

nb::bytes Worker::run_study_task(const nb::bytes& task) {
  return to_bytes(run_without_gil(
      [this, payload = to_std_string(task)] { return cells_.execute_task(payload); }));
}

nb::bytes Worker::run_mining_task(const nb::bytes& task) {
  return to_bytes(run_without_gil([this, payload = to_std_string(task)] {
    return mining::execute_mining_task(payload, directory_);
  }));
}

}  // namespace vulnlore::python
