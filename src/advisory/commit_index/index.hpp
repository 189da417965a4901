#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "advisory/commit_index/commit_summary.hpp"
#include "base/storage/cache.hpp"
#include "source/git/refs.hpp"

namespace vulnlore::commit_index {

/// Index into CommitIndex::get_commits().
using CommitPosition = std::uint32_t;

/// The commits that apply one change on different branches. The representative commit is first.
using CherryPickGroup = std::vector<CommitPosition>;

/// Summaries of all commits reachable from a repository's branches and tags, reusable across
/// advisories.
class CommitIndex {
 public:
  /// Summarizes only the commits that are missing from `cache`.
  CommitIndex(const git::Repository& repository, std::span<const git::Ref> refs,
              storage::Cache& cache);

  /// Returns the commit summaries, newest first.
  [[nodiscard]] const std::vector<CommitSummary>& get_commits() const { return commits_; }
  [[nodiscard]] std::optional<CommitPosition> find_position(const git::ObjectId& commit) const;

  [[nodiscard]] const std::vector<CherryPickGroup>& get_changes() const { return changes_; }
  [[nodiscard]] std::size_t get_change(CommitPosition commit) const {
    return change_by_commit_[commit];
  }
  [[nodiscard]] bool is_on_head(CommitPosition commit) const { return on_head_[commit]; }

  /// A merge whose only code change is the change `merged`. Both members index get_changes().
  struct SingleChangeMerge {
    std::size_t merge;
    std::size_t merged;
  };
  [[nodiscard]] const std::vector<SingleChangeMerge>& get_single_change_merges() const {
    return single_change_merges_;
  }

  /// Returns true if `merge` is a merge commit that brought `commit` into its first parent's
  /// branch.
  [[nodiscard]] bool is_merged_by(CommitPosition commit, CommitPosition merge) const;

  /// Returns a mask of the ancestors of `commit` that are not reverted in it.
  [[nodiscard]] std::vector<bool> compute_contained_commits(CommitPosition commit) const;
  /// Returns a mask of the commits that contain an unreverted member of `group`.
  [[nodiscard]] std::vector<bool> compute_containing_commits(const CherryPickGroup& group) const;

  /// Returns true if over a tenth of the commits could not be diffed, as in a blobless clone.
  [[nodiscard]] bool is_missing_blobs() const;

 private:
  void link_commits();
  void group_cherry_picks();
  void find_single_change_merges();
  void find_reverts();
  [[nodiscard]] bool is_descendant(CommitPosition later, CommitPosition earlier,
                                   Timestamp min_time) const;
  /// Returns true if `is_in_history` accepts `commit` and no revert of `commit` is itself in
  /// effect.
  [[nodiscard]] bool is_in_effect(CommitPosition commit, const auto& is_in_history,
                                  int depth = 0) const;

  std::vector<CommitSummary> commits_;
  std::unordered_map<git::ObjectId, CommitPosition> positions_;
  std::vector<std::vector<CommitPosition>> parents_;
  std::vector<std::vector<CommitPosition>> children_;
  std::vector<bool> on_head_;
  std::vector<CherryPickGroup> changes_;
  std::vector<std::uint32_t> change_by_commit_;
  std::vector<SingleChangeMerge> single_change_merges_;
  /// Maps a commit to the commits that revert it.
  std::unordered_map<CommitPosition, std::vector<CommitPosition>> reverts_;
};

}  // namespace vulnlore::commit_index
