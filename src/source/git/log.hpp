#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/hunk.hpp"
#include "source/git/trees.hpp"

namespace vulnlore::git {

/// Larger files are not diffed, so line tracking stops at such a version.
constexpr std::size_t max_diff_bytes = std::size_t{10} << 20;
constexpr std::size_t max_logged_message_bytes = 800;

/// A file that a commit added, modified or renamed.
struct LoggedChange {
  /// Indices into CommitLog::paths.
  std::uint32_t path = 0;
  std::uint32_t old_path = 0;
  /// The zero id for an added file.
  ObjectId before;
  ObjectId after;
  /// Diffing is expensive, so `hunks` is computed only when the file is first tracked.
  std::uint8_t has_hunks = 0;
  std::vector<Hunk> hunks;

  void fields(auto& io) { io(path, old_path, before, after, has_hunks, hunks); }
};

struct LoggedCommit {
  ObjectId id;
  ObjectId tree;
  /// Indices into CommitLog::commits.
  std::vector<std::uint32_t> parents;
  Timestamp time = 0;
  /// Hash of the author's lower-cased email address.
  std::uint64_t author = 0;
  /// A prefix of the commit message.
  std::string message;
  /// For a merge, the files that differ from both parents, once against each.
  std::vector<LoggedChange> changes;

  [[nodiscard]] bool is_merge() const { return parents.size() > 1; }
  void fields(auto& io) { io(id, tree, parents, time, author, message, changes); }
};

/// The file changes of a repository's commits. Commits are immutable, so the log is append-only.
class CommitLog {
 public:
  using PathFilter = std::function<bool(std::string_view)>;

  /// Adds `tip` and its ancestors that are not yet in the log. Returns the number of commits added.
  std::size_t add_commits(const Repository& repository, const ObjectId& tip,
                          const PathFilter& path_filter);

  /// Returns the indices of `tip` and its ancestors in topological order (children first), with
  /// ties broken newest first. Other commits in the log do not affect the order.
  [[nodiscard]] std::vector<std::uint32_t> list_ancestors(const ObjectId& tip) const;

  void fields(auto& io) { io(commits, paths); }

  std::vector<LoggedCommit> commits;
  std::vector<std::string> paths;
};

}  // namespace vulnlore::git
