#pragma once

// A corpus is one SQLite file of raw data without features, so a new feature needs no mining run.
// Duplicates and label conflicts are resolved on read (see deduplication.hpp), which makes the
// result independent of mining order and interruptions.

#include <filesystem>

#include "base/storage/database.hpp"

namespace vulnlore::store {

/// Throws Error if `file` is truncated, is not a corpus, or has a newer format version.
storage::Database open_corpus(const std::filesystem::path& file, storage::Database::Access access);

}  // namespace vulnlore::store
