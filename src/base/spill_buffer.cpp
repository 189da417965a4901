#include "base/spill_buffer.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace vulnlore {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{64} << 10;

/// Removes what it has written from `bytes`, also on failure.
bool write_all(int descriptor, std::string_view& bytes) {
  while (!bytes.empty()) {
    const auto size = ::write(descriptor, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return false;
    if (size > 0) bytes.remove_prefix(size);
  }
  return true;
}

}  // namespace

SpillBuffer::~SpillBuffer() {
  if (spill_descriptor_ >= 0) close(spill_descriptor_);
}

bool SpillBuffer::wait_until_writable() {
  using namespace std::chrono;
  if (remaining_wait_ <= 0s) return false;
  const auto start = steady_clock::now();
  pollfd request{.fd = descriptor_, .events = POLLOUT};
  const int ready_count =
      poll(&request, 1, static_cast<int>(ceil<milliseconds>(remaining_wait_).count()));
  remaining_wait_ = ready_count > 0 ? remaining_wait_ - (steady_clock::now() - start) : 0s;
  return ready_count > 0;
}

bool SpillBuffer::append_to_spill_file(std::string_view& bytes) {
  if (spill_descriptor_ < 0) {
    std::error_code ignored;
    std::string name = std::filesystem::temp_directory_path(ignored) / "vulnlore-XXXXXX";
    spill_descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (spill_descriptor_ < 0) return false;
    unlink(name.c_str());
  }
  return write_all(spill_descriptor_, bytes);
}

bool SpillBuffer::write(std::string_view bytes) {
  pending_ += bytes;
  if (pending_.size() < chunk_bytes) return true;
  std::string_view remaining = pending_;
  while (!remaining.empty() && wait_until_writable()) {
    // A writable pipe accepts PIPE_BUF bytes without blocking.
    auto block = remaining.substr(0, PIPE_BUF);
    remaining.remove_prefix(block.size());
    if (!write_all(descriptor_, block)) return false;
  }
  const bool is_stored = remaining.empty() || append_to_spill_file(remaining);
  pending_.erase(0, pending_.size() - remaining.size());
  // Without temporary space, the output has to wait for the reader.
  return is_stored || flush();
}

bool SpillBuffer::flush() {
  if (spill_descriptor_ >= 0) {
    std::string chunk(chunk_bytes, '\0');
    for (off_t offset = 0;;) {
      const auto size = pread(spill_descriptor_, chunk.data(), chunk.size(), offset);
      if (size < 0) return false;
      if (size == 0) break;
      std::string_view bytes(chunk.data(), size);
      if (!write_all(descriptor_, bytes)) return false;
      offset += size;
    }
    close(std::exchange(spill_descriptor_, -1));
  }
  const auto pending = std::exchange(pending_, {});
  std::string_view bytes = pending;
  return write_all(descriptor_, bytes);
}

}  // namespace vulnlore
