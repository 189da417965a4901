#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/history/fix_blame.hpp"
#include "scan/branch/comparison.hpp"
#include "source/diff/commit_diff.hpp"

namespace vulnlore::branch {

/// The part of one security fix that a branch reverts in one unit, or outside units.
struct RevertedFix {
  history::SecurityFix fix;
  /// The corresponding location after the change. `line` is 0 if the file was deleted.
  std::string path;
  std::uint32_t line = 0;
  /// The unit's name, or empty.
  std::string name;
  /// Set if the unit still exists: an index into Comparison::after, or into the ranking in a
  /// BranchReport.
  std::optional<std::size_t> function;
  /// The fix's lines that are lost, or else the lines that are restored. Never empty.
  std::vector<std::string> lines;
};

struct RevertedFixes {
  std::vector<RevertedFix> found;
  /// True if the clone is missing history that may contain a reverted fix.
  bool is_incomplete = false;
};

/// `base` is the commit of `comparison.before`, and `unscanned_files` are the branch's other
/// changes.
RevertedFixes find_reverted_fixes(const Comparison& comparison,
                                  std::span<const diff::FileDiff> unscanned_files,
                                  const git::ObjectId& base, history::FixBlame& blame);

}  // namespace vulnlore::branch
