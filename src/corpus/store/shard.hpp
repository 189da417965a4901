#pragma once

// A shard is a single-repository corpus mined by a worker. Merging needs no deduplication, which
// happens on read.

#include <filesystem>
#include <string>

#include "base/storage/database.hpp"

namespace vulnlore::store {

/// Copies the mining state of repository `name` from `corpus` to the empty `shard`: completed work
/// and fix functions, without texts.
void initialize_shard(storage::Database& shard, const std::filesystem::path& corpus,
                      const std::string& name);

/// Replays the writes of `shard` on `corpus` in their original order. Idempotent.
void merge_shard(storage::Database& shard, storage::Database& corpus);

}  // namespace vulnlore::store
