#pragma once

#include <span>
#include <vector>

#include "scan/branch/lost_lines.hpp"
#include "scan/branch/reverted_fixes.hpp"
#include "source/diff/line_delta.hpp"

namespace vulnlore::branch {

/// Returns one diff per element of `comparison.before.files`, against its counterpart if any. The
/// lines refer to the text in `comparison`.
std::vector<diff::FileDiff> diff_compared_files(const Comparison& comparison);

/// Groups `lines` by function, and locates each group in the branch. `diffs` are those of
/// diff_compared_files().
std::vector<RevertedFix> locate_lost_lines(const Comparison& comparison,
                                           std::span<const diff::FileDiff> diffs,
                                           std::span<const LostLine* const> lines,
                                           const history::SecurityFix& fix);

/// Locates a revert that loses no traced line, at the hunk of `diffs` that cancels most of `delta`.
RevertedFix locate_restoration(const Comparison& comparison, std::span<const diff::FileDiff> diffs,
                               const diff::LineDelta& delta, const history::SecurityFix& fix);

}  // namespace vulnlore::branch
