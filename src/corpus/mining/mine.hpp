#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/storage/database.hpp"
#include "corpus/mining/fix_list.hpp"
#include "source/forge/clones.hpp"

namespace vulnlore::mining {

struct MiningConfig {
  forge::CloneDirectory clones;
  /// Skips easy negatives and snapshots.
  bool pairs_only = false;
};

/// Adds `fixes` to `corpus`, skipping stored commits. Logs a warning for each unreadable item
/// and returns the warning count. Every fix must have an origin.
std::size_t mine_fixes(std::span<const ListedFix> fixes, const MiningConfig& config,
                       storage::Database& corpus);

using RepositoryFixes = std::vector<const ListedFix*>;

/// Groups `fixes` by repository name, in mining order.
std::vector<RepositoryFixes> group_by_repository(std::span<const ListedFix> fixes);

/// Logs `reason` as a warning and records all `fixes` as unmined.
void record_repository_failure(const RepositoryFixes& fixes, const std::string& reason,
                               storage::Database& corpus);

}  // namespace vulnlore::mining
