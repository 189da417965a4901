#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/storage/database.hpp"

namespace vulnlore::storage {

/// Key-value cache of derived data in one SQLite file, shared by threads and processes. Never
/// throws: a corrupt entry is a miss, a corrupt file is deleted, and an unwritable file disables
/// it.
class Cache {
 public:
  static constexpr std::size_t default_capacity = std::size_t{2} << 30;

  /// Opens the file in the user's cache directory. Stores nothing unless `enabled`.
  explicit Cache(bool enabled, std::size_t capacity = default_capacity);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  std::optional<std::string> find(const std::string& key);
  void store(const std::string& key, std::string_view value);
  /// Writes pending entries, then evicts the oldest entries until the file fits the capacity.
  void flush();

 private:
  void run_guarded(const std::function<void()>& operation);

  std::size_t capacity_;
  std::filesystem::path file_;
  std::mutex mutex_;
  std::optional<Database> database_;
  std::vector<std::pair<std::string, std::string>> pending_entries_;
};

}  // namespace vulnlore::storage
