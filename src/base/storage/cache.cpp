#include "base/storage/cache.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/logging.hpp"
#include "base/storage/binary.hpp"

namespace vulnlore::storage {
namespace {

constexpr int compression_level = 1;
constexpr std::size_t max_entry_bytes = std::size_t{4} << 30;

constexpr auto schema = R"(
  PRAGMA page_size = 16384;
  PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS entries (key TEXT UNIQUE, seal INTEGER, value BLOB);
)";

/// The checksum covers `key`, so a corrupt index cannot return another key's value.
std::int64_t compute_checksum(std::string_view key, std::string_view frame) {
  return static_cast<std::int64_t>(hash_bytes(frame, hash_bytes(key)));
}

}  // namespace

Cache::Cache(bool enabled, std::size_t capacity) : capacity_(capacity) {
  if (!enabled) return;
  run_guarded([&] {
    file_ = get_cache_directory("derived") / "cache.sqlite";
    database_.emplace(file_, Database::Access::create);
    database_->execute_script(schema);
  });
}

Cache::~Cache() { flush(); }

std::optional<std::string> Cache::find(const std::string& key) {
  std::string frame;
  run_guarded([&] {
    if (!database_) return;
    const auto read_row = [&](const DatabaseRow& row) {
      if (row.get_integer(0) == compute_checksum(key, row.get_bytes(1))) frame = row.get_bytes(1);
    };
    database_->for_each_row("SELECT seal, value FROM entries WHERE key = ?", read_row, key);
  });
  return frame.empty() ? std::nullopt : decompress_frame(frame, max_entry_bytes);
}

void Cache::store(const std::string& key, std::string_view value) {
  if (file_.empty()) return;
  auto frame = compress_frame(value, compression_level);
  const std::scoped_lock lock(mutex_);
  pending_entries_.emplace_back(key, std::move(frame));
}

void Cache::flush() {
  run_guarded([&] {
    const auto entries = std::exchange(pending_entries_, {});
    if (!database_ || entries.empty()) return;
    const auto get_used_bytes = [&] {
      const auto query_pragma = [&](const char* sql) {
        return database_->query_integer(sql).value_or(0);
      };
      const auto page_count =
          query_pragma("PRAGMA page_count") - query_pragma("PRAGMA freelist_count");
      return static_cast<std::size_t>(page_count * query_pragma("PRAGMA page_size"));
    };
    database_->run_write_transaction([&] {
      for (const auto& [key, frame] : entries) {
        database_->execute_statement("REPLACE INTO entries VALUES (?, ?, ?)", key,
                                     compute_checksum(key, frame), Blob{frame});
      }
      while (get_used_bytes() > capacity_ &&
             database_->query_integer("SELECT 1 FROM entries LIMIT 1")) {
        database_->execute_statement(
            "DELETE FROM entries WHERE rowid < (SELECT min(rowid) FROM entries) + 16");
      }
    });
  });
}

void Cache::run_guarded(const std::function<void()>& operation) {
  const std::scoped_lock lock(mutex_);
  try {
    operation();
  } catch (const std::exception& error) {
    log_warning(fmt::format("continuing without the cache: {}", error.what()));
    database_.reset();
    const auto* database_error = dynamic_cast<const DatabaseError*>(&error);
    std::error_code ignored;
    if (database_error != nullptr && database_error->is_corrupt)
      std::filesystem::remove(file_, ignored);
  }
}

}  // namespace vulnlore::storage
