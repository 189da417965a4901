#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/history/commit_category.hpp"
#include "analysis/index/code_index.hpp"
#include "source/git/history.hpp"

namespace vulnlore::features {

/// The attributes of a commit that changed the indexed code.
struct CommitAttributes {
  /// The age relative to the indexed commit, so that results do not depend on the date.
  float age_years = 0;
  /// min(1, 4 / number of changed files).
  float size_weight = 0;
  history::CommitCategory category = history::CommitCategory::other;
};

/// The changes that earlier commits made to the files and functions of a `CodeIndex`.
struct ChangeHistory {
  /// Indexed by position in the log; set only for the commits that `files` refer to.
  std::vector<CommitAttributes> commits;
  /// One history per indexed file, with one span per function.
  std::vector<git::FileHistory> files;
};

struct ChangeHistoryResult {
  std::optional<ChangeHistory> history;
  /// Set if `history` is empty, for example "this is a shallow clone".
  std::string failure_reason;
};

/// Traces every function backward from the commit of `codebase`. The sorted `known_fixes` count as
/// security fixes regardless of their messages.
ChangeHistoryResult trace_history(const codebase::Codebase& codebase,
                                  const index::CodeIndex& code_index, git::HistoryWalker& history,
                                  std::span<const git::ObjectId> known_fixes);

}  // namespace vulnlore::features
