#pragma once

#include <cstddef>
#include <span>

#include "analysis/history/fix_blame.hpp"
#include "scan/branch/lost_lines.hpp"
#include "source/diff/line_delta.hpp"

namespace vulnlore::branch {

/// How much of one fix a branch takes back.
struct RevertEvidence {
  /// The fix's added lines and line pairs that the branch loses.
  diff::Cancellation lost_lines;
  diff::Cancellation lost_pairs;
  /// The fix's removed lines and line pairs that the branch brings back.
  diff::Cancellation restored_lines;
  diff::Cancellation restored_pairs;
  /// The lines that the fix wrote, as blame finds them today, whose code is not in the branch.
  std::span<const LostLine* const> blamed_lines;
};

RevertEvidence measure_revert(const diff::LineDelta& fix, const diff::LineDelta& branch,
                              std::span<const LostLine* const> blamed_lines);

/// Returns true if the branch brings back most of the code as it was before the fix.
bool restores_prior_code(const RevertEvidence& evidence);

/// The less certain `basis` is, the more of the fix must be lost.
bool is_revert(const RevertEvidence& evidence, history::FixBasis basis);

}  // namespace vulnlore::branch
