#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "scan/branch/reverted_fixes.hpp"
#include "scan/marks/mark_status.hpp"
#include "scan/ranker/ranking.hpp"

namespace vulnlore::branch {

struct FunctionChange {
  /// "changed", "added" or "renamed"
  std::string_view kind;
  /// The function's first range of changed lines; one-based and inclusive.
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
};

/// The changes of a branch since its merge base.
struct BranchReport {
  git::ObjectId base;
  /// Keyed by function index in the ranking.
  std::map<std::uint32_t, FunctionChange> functions;
  std::size_t removed_count = 0;
  /// Number of functions that only moved, or changed only in whitespace, comments or local names.
  std::size_t reformatted_count = 0;
  RevertedFixes reverted;
  /// Files that were ranked at the base, and that still exist but are now excluded from the scan.
  std::vector<std::string> hidden_files;
  std::vector<std::string> changed_team_files;
};

/// Returns the index of `function` in `ranking`.
std::uint32_t get_function_index(const ranker::Ranking& ranking, index::FunctionRef function);

/// Returns the merge base of `revision` and the commit of `codebase`.
git::ObjectId find_branch_base(const codebase::Codebase& codebase, const std::string& revision);

/// `ranking` must be the ranking of `current`.
BranchReport compare_with_base(const codebase::Codebase& base, const codebase::Codebase& current,
                               const ranker::Ranking& ranking, history::FixBlame& blame);

}  // namespace vulnlore::branch
