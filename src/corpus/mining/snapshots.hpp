#pragma once

#include <span>
#include <vector>

#include "corpus/store/records.hpp"
#include "source/git/repository.hpp"

namespace vulnlore::mining {

/// A snapshot is labeled by the fixes committed within `horizon_years` after its `as_of` date.
constexpr int horizon_years = 3;

/// Returns the first-parent ancestor of `tip` on each 1 January that contains a function fixed
/// within `horizon_years`, oldest first. Falls back to the parent of the first fix if there is
/// none.
std::vector<store::Snapshot> create_snapshots(const git::Repository& repository,
                                              const git::ObjectId& tip,
                                              std::span<const store::Fix> fixes);

}  // namespace vulnlore::mining
