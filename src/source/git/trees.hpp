#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "source/git/repository.hpp"

namespace vulnlore::git {

struct TreeFile {
  enum class Kind : std::uint8_t { regular, link, submodule };

  std::string path;
  ObjectId blob;
  Kind kind = Kind::regular;
};

/// A regular file that differs between two trees. The id is zero on a side where the file is
/// absent.
struct FileChange {
  std::string path;
  ObjectId before;
  ObjectId after;
  /// For a merge, the blob in the second parent.
  ObjectId other;
};

/// Lists and diffs trees. Not thread-safe. Unlike libgit2's diff, it skips subtrees with equal ids,
/// and it caches recent trees because a commit's parent is usually diffed next.
class TreeReader {
 public:
  explicit TreeReader(Repository repository);

  std::vector<TreeFile> list_files(const ObjectId& tree);

  /// If `other` (a merge's second parent) is set, returns only the files that differ from both
  /// `before` and `other`.
  std::vector<FileChange> diff_trees(const ObjectId& before, const ObjectId& after,
                                     const ObjectId& other = {});

 private:
  struct Entry;
  struct Listing;

  std::shared_ptr<const Listing> read_listing(const ObjectId& tree, const std::string& directory);
  void append_files(const ObjectId& tree, const std::string& directory,
                    std::vector<TreeFile>& files);
  void append_changes(const FileChange& trees, std::vector<FileChange>& changes);

  Repository repository_;
  std::unordered_map<ObjectId, std::shared_ptr<const Listing>> cache_;
  std::size_t cached_entry_count_ = 0;
  std::size_t remaining_entry_count_ = 0;
};

}  // namespace vulnlore::git
