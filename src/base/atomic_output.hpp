#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

namespace vulnlore {

class SpillBuffer;

/// Writes to standard output, or to a file that `commit` replaces atomically.
class AtomicOutput {
 public:
  /// An empty `file` or "-" selects standard output.
  explicit AtomicOutput(std::filesystem::path file = {});
  AtomicOutput(const AtomicOutput&) = delete;
  AtomicOutput& operator=(const AtomicOutput&) = delete;
  ~AtomicOutput();

  /// Makes `write` independent of a slow pipe reader, for a caller that holds a lock while it
  /// writes. Blocked output goes to a temporary file until `commit`.
  void spill_when_blocked();

  void write(std::string_view bytes);
  void commit();

  /// Returns the column count, or nullopt if the output is not a terminal.
  [[nodiscard]] std::optional<std::size_t> get_terminal_width() const;
  /// True on a terminal, unless NO_COLOR is set.
  [[nodiscard]] bool is_color_enabled() const;

 private:
  [[noreturn]] void throw_write_error() const;

  std::filesystem::path file_;
  std::filesystem::path temporary_path_;
  std::FILE* stream_ = stdout;
  std::unique_ptr<SpillBuffer> spill_buffer_;
};

/// Returns a unique path in the directory of `target`, to be renamed to `target` when complete.
std::filesystem::path make_temporary_path(const std::filesystem::path& target);

/// Throws if `input` and `output` are the same file.
void check_output_is_not_input(const std::filesystem::path& input,
                               const std::filesystem::path& output);

}  // namespace vulnlore
