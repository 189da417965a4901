#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "base/error.hpp"
#include "base/files.hpp"

namespace vulnlore {

/// Exclusive inter-process lock on `directory`, which is created if missing. The kernel releases
/// the lock when the process dies.
class DirectoryLock {
 public:
  enum class Mode { blocking, non_blocking };

  DirectoryLock(const std::filesystem::path& directory, Mode mode) {
    std::filesystem::create_directories(directory);
    descriptor_ = open(directory.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) throw Error(directory, "cannot lock: " + get_errno_message());
    is_acquired_ = flock(descriptor_, mode == Mode::blocking ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 ||
                   errno != EWOULDBLOCK;
  }
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;
  ~DirectoryLock() { close(descriptor_); }

  /// Also returns true on a file system without lock support.
  [[nodiscard]] bool is_acquired() const { return is_acquired_; }

 private:
  int descriptor_;
  bool is_acquired_;
};

}  // namespace vulnlore
