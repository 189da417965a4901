#pragma once

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/git/trees.hpp"

namespace vulnlore::codebase {

/// Returns the directory above `path` with a trailing slash, or "" at the root. `path` may be a
/// directory with a trailing slash.
std::string_view get_parent_directory(std::string_view path);

/// The files and history that decide whether code is first-party. Thread-safe.
class EvidenceSource {
 public:
  /// Reads the files under `root`. `head` enables `find_last_change`.
  EvidenceSource(std::filesystem::path root, std::optional<git::Repository> repository,
                 std::optional<git::ObjectId> head);
  /// Reads the files of `commit`.
  EvidenceSource(const git::Repository& repository, const git::ObjectId& commit);

  /// The files of the commit, sorted by path. Empty for a directory.
  [[nodiscard]] const std::vector<git::TreeFile>& get_files() const { return files_; }
  /// Searches `get_files`. A `path` with a trailing slash finds the first file in that directory.
  [[nodiscard]] const git::TreeFile* find_file(const std::string& path) const;

  /// Returns up to `max_bytes` of the file at `path`, or "" if it is not a readable regular file.
  [[nodiscard]] std::string read_prefix(const std::string& path, std::size_t max_bytes) const;
  [[nodiscard]] bool contains(const std::string& path) const;

  /// Returns the subject of the first-parent commit that last changed `path`, or "" if unknown.
  [[nodiscard]] std::string find_last_change(const std::string& path) const;

 private:
  /// Returns the first-parent ancestor at `distance` from the head commit.
  [[nodiscard]] std::optional<git::ObjectId> find_ancestor(std::size_t distance) const;

  std::filesystem::path root_;
  std::optional<git::Repository> repository_;
  std::vector<git::TreeFile> files_;
  mutable std::mutex ancestors_mutex_;
  mutable std::vector<git::ObjectId> ancestors_;
};

}  // namespace vulnlore::codebase
