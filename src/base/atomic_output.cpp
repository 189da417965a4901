#include "base/atomic_output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <random>
#include <utility>

#include "base/error.hpp"
#include "base/execution_context.hpp"
#include "base/files.hpp"
#include "base/spill_buffer.hpp"

namespace vulnlore {

namespace fs = std::filesystem;

namespace {

std::FILE* get_standard_output() {
  return get_execution_context() != nullptr ? get_execution_context()->output : stdout;
}

constexpr auto descriptor_directory = "/proc/self/fd";

/// Uses O_TMPFILE where supported, so that a killed process leaves no temporary file.
std::FILE* open_temporary_file(const fs::path& temporary_path) {
  const auto directory = fs::absolute(temporary_path).parent_path();
  const int descriptor = fs::exists(descriptor_directory)
                             ? open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                             : -1;
  return descriptor < 0 ? std::fopen(temporary_path.c_str(), "wbx") : fdopen(descriptor, "wb");
}

bool link_temporary_file(std::FILE* stream, const fs::path& temporary_path) {
  struct stat status{};
  if (fstat(fileno(stream), &status) == 0 && status.st_nlink > 0) return true;
  const auto descriptor_path = fmt::format("{}/{}", descriptor_directory, fileno(stream));
  return linkat(AT_FDCWD, descriptor_path.c_str(), AT_FDCWD, temporary_path.c_str(),
                AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

AtomicOutput::AtomicOutput(fs::path file) : file_(std::move(file)) {
  if (file_.empty() || file_ == "-") {
    file_ = "standard output";
    stream_ = get_standard_output();
    return;
  }
  // Renaming over a device or a pipe would replace it.
  if (fs::exists(file_) && !fs::is_regular_file(file_)) {
    stream_ = std::fopen(file_.c_str(), "wb");
  } else {
    if (fs::is_symlink(file_)) file_ = fs::weakly_canonical(file_);
    temporary_path_ = make_temporary_path(file_);
    stream_ = open_temporary_file(temporary_path_);
  }
  if (stream_ == nullptr) throw_write_error();
  if (!fs::is_regular_file(file_)) return;
  if (fchmod(fileno(stream_), static_cast<mode_t>(fs::status(file_).permissions())) != 0)
    throw_write_error();
}

AtomicOutput::~AtomicOutput() {
  if (stream_ != get_standard_output()) std::fclose(stream_);
  if (!temporary_path_.empty()) std::remove(temporary_path_.c_str());
}

void AtomicOutput::spill_when_blocked() {
  constexpr std::chrono::seconds max_wait(2);
  struct stat status{};
  if (fstat(fileno(stream_), &status) != 0 || S_ISREG(status.st_mode)) return;
  if (std::fflush(stream_) != 0) throw_write_error();
  spill_buffer_ = std::make_unique<SpillBuffer>(fileno(stream_), max_wait);
}

void AtomicOutput::write(std::string_view bytes) {
  if (bytes.empty()) return;
  const bool is_written = spill_buffer_ ? spill_buffer_->write(bytes)
                                        : std::fwrite(bytes.data(), bytes.size(), 1, stream_) == 1;
  if (!is_written) throw_write_error();
}

void AtomicOutput::commit() {
  throw_if_cancelled();
  if (spill_buffer_ && !spill_buffer_->flush()) throw_write_error();
  if (std::fflush(stream_) != 0) throw_write_error();
  if (temporary_path_.empty()) return;
  if (fsync(fileno(stream_)) != 0 || !link_temporary_file(stream_, temporary_path_) ||
      std::rename(temporary_path_.c_str(), file_.c_str()) != 0) {
    throw_write_error();
  }
  temporary_path_.clear();
}

std::optional<std::size_t> AtomicOutput::get_terminal_width() const {
  constexpr std::size_t default_width = 80;
  winsize size{};
  if (ioctl(fileno(stream_), TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col > 0 ? size.ws_col : default_width;
}

bool AtomicOutput::is_color_enabled() const {
  const char* no_color = std::getenv("NO_COLOR");
  return get_terminal_width() && (no_color == nullptr || *no_color == '\0');
}

void AtomicOutput::throw_write_error() const {
  throw Error(file_, "cannot write: " + get_errno_message());
}

fs::path make_temporary_path(const fs::path& target) {
  return fmt::format("{}.{:08x}.part", target.string(), std::random_device{}());
}

void check_output_is_not_input(const fs::path& input, const fs::path& output) {
  std::error_code ignored;
  if (fs::equivalent(input, output, ignored))
    throw Error(output, "the output would replace the input");
}

}  // namespace vulnlore
