#pragma once

#include <array>
#include <string>
#include <unordered_map>
#include <vector>

#include "advisory/commit_index/terms.hpp"
#include "analysis/history/commit_category.hpp"
#include "source/git/repository.hpp"
#include "source/git/trees.hpp"

namespace vulnlore::commit_index {

/// The size of a commit's diff. Line counts cover production code only.
struct DiffStatistics {
  std::uint32_t file_count = 0;
  std::uint32_t code_file_count = 0;
  std::uint32_t new_code_file_count = 0;
  std::uint32_t test_file_count = 0;
  std::uint32_t added_line_count = 0;
  std::uint32_t removed_line_count = 0;
  /// Added lines that test a condition or throw.
  std::uint32_t guard_count = 0;
};

/// The data about one commit that the locator uses.
struct CommitSummary {
  git::ObjectId id;
  std::vector<git::ObjectId> parents;
  /// The commits named by the message's "cherry picked from" and "This reverts" trailers.
  git::ObjectId cherry_pick_source;
  git::ObjectId reverted_commit;
  Timestamp time = 0;
  /// Hash of the subject and the author time, both of which a cherry-pick preserves.
  std::uint64_t identity_hash = 0;
  /// Hash of the changed production lines and their functions; 0 if the diff is too small to be
  /// distinctive.
  std::uint64_t patch_hash = 0;
  std::string subject;
  DiffStatistics statistics;
  /// Blobs that were missing from the clone.
  std::vector<git::ObjectId> missing_blobs;
  history::CommitCategory message_category{};
  history::CommitCategory notes_category{};
  std::uint8_t mentions_advisory = 0;
  std::uint8_t notes_mention_advisory = 0;
  /// Sorted and unique. Each term includes its field.
  std::vector<Term> terms;
  std::array<std::uint32_t, field_count> field_sizes{};

  [[nodiscard]] bool is_merge() const { return parents.size() > 1; }
  [[nodiscard]] bool is_revert() const { return subject.starts_with("Revert"); }
  void fields(auto& io) {
    io(id, parents, cherry_pick_source, reverted_commit, time, identity_hash, patch_hash, subject,
       statistics, missing_blobs, message_category, notes_category, mentions_advisory,
       notes_mention_advisory, terms, field_sizes);
  }
};

/// Summarizes commits. Not thread-safe. Fastest when each commit is followed by its parent.
class CommitSummarizer {
 public:
  explicit CommitSummarizer(const git::Repository& repository)
      : repository_(repository), trees_(repository) {}

  /// Diffs `commit` against its first parent, whose tree is `parent_tree`.
  CommitSummary summarize_commit(const git::Commit& commit, const git::ObjectId& parent_tree);

 private:
  /// Returns "" if `blob` is binary or too large.
  std::string read_text(const git::ObjectId& blob);
  void cache_text(const git::ObjectId& blob, std::string text);

  const git::Repository& repository_;
  git::TreeReader trees_;
  /// Old sides of recent diffs, which are the new sides of their ancestors' diffs.
  std::unordered_map<git::ObjectId, std::string> text_cache_;
  std::size_t cached_bytes_ = 0;
};

}  // namespace vulnlore::commit_index
