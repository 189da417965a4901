#pragma once

#include <span>
#include <vector>

#include "advisory/commit_index/commit_summary.hpp"
#include "base/storage/cache.hpp"

namespace vulnlore::commit_index {

/// Returns the summaries of `tips` and all their ancestors, newest first. Computes only those
/// missing from `cache`.
std::vector<CommitSummary> summarize_ancestors(const git::Repository& repository,
                                               std::span<const git::ObjectId> tips,
                                               storage::Cache& cache);

}  // namespace vulnlore::commit_index
