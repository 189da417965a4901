#pragma once

#include <vector>

#include "advisory/check/finding.hpp"
#include "advisory/commit_index/project.hpp"
#include "advisory/locate/weights.hpp"

namespace vulnlore::check {

/// Returns one finding for each fixed version in `advisory`: an underclaim if that release does not
/// contain the fix. A release contains the fix if it has an unreverted fix commit, or most of the
/// lines that the commit added, as a reworded or squashed backport does.
std::vector<Finding> compare_with_repository(const commit_index::IndexedProject& project,
                                             const locate::LocatorModel& weights,
                                             const record::Advisory& advisory,
                                             const extract::Extraction& extraction);

}  // namespace vulnlore::check
