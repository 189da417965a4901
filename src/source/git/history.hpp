#pragma once

// Tracks files and line ranges backward through renames and merges.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/interval.hpp"
#include "base/storage/cache.hpp"
#include "source/git/log.hpp"

namespace vulnlore::git {

/// Zero-based, half-open line range [begin, end).
using LineSpan = Interval<std::uint32_t>;

/// Maps `span` to its position before `hunks`; `span` becomes empty if `hunks` added all its lines.
/// Returns the number of lines that `hunks` added to or removed from `span`.
std::uint32_t map_span_backward(LineSpan& span, std::span<const Hunk> hunks);

struct FollowedFile {
  std::string path;
  /// The file's blob at the tip commit.
  ObjectId blob;
  std::vector<LineSpan> spans;
};

struct CommitChange {
  /// Index into CommitLog::commits.
  std::uint32_t commit = 0;
  std::uint32_t line_count = 0;
  /// True if the commit introduced the file or the span.
  bool is_creation = false;
};

/// Changes are ordered newest first. Merges, renames and whitespace-only changes are omitted.
struct FileHistory {
  std::vector<CommitChange> changes;
  std::vector<std::vector<CommitChange>> span_changes;
  /// Number of changes that could not be diffed because a blob is missing from the clone.
  std::size_t unreadable_count = 0;
};

class HistoryWalker {
 public:
  /// `path_filter` selects the files that can be tracked. `cache_tag` must change whenever the
  /// filter does.
  HistoryWalker(Repository repository, storage::Cache& cache, CommitLog::PathFilter path_filter,
                std::string_view cache_tag);

  /// Returns one FileHistory per element of `files`, using only `tip` and its ancestors.
  std::vector<FileHistory> follow_files(const ObjectId& tip, std::span<const FollowedFile> files);

  [[nodiscard]] const CommitLog& get_log() const { return log_; }
  /// Writes the log to the cache, unless recomputing the new entries is cheaper than serializing
  /// it.
  void save_to_cache();

 private:
  Repository repository_;
  storage::Cache& cache_;
  CommitLog::PathFilter path_filter_;
  /// Empty for a shallow clone, whose boundary commits gain parents when it is deepened.
  std::string cache_key_;
  CommitLog log_;
  /// Number of commits read and blobs diffed since the log was last saved.
  std::size_t unsaved_operation_count_ = 0;
};

}  // namespace vulnlore::git
