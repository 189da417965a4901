#pragma once

// Changes to files that a scan does not read, through which code could leave the gate's view.

#include <span>
#include <string>
#include <vector>

#include "scan/branch/comparison.hpp"
#include "source/diff/commit_diff.hpp"

namespace vulnlore::branch {

/// Diffs the files that differ between the commits of `base` and `current`, and that `current`
/// contains but does not parse. Omits files with a missing blob.
std::vector<diff::FileDiff> diff_unscanned_files(const Comparison& comparison,
                                                 const codebase::Codebase& base,
                                                 const codebase::Codebase& current);

/// Returns the unscanned files that have the path, the name or most of the code of a file that
/// `base` scanned and the branch does not. `coverage` is that of the branch.
std::vector<std::string> find_hidden_files(const Comparison& comparison,
                                           const codebase::Codebase& base,
                                           const codebase::Coverage& coverage,
                                           std::span<const diff::FileDiff> unscanned_files);

}  // namespace vulnlore::branch
