#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "source/codebase/coverage.hpp"
#include "source/git/trees.hpp"

namespace vulnlore::codebase {

struct DirectoryWalk {
  std::filesystem::path root;
  /// A file or directory relative to `root`, without a trailing slash; empty for all of `root`.
  std::string subpath;
  /// The sorted tracked paths, which `.gitignore` does not apply to.
  std::span<const std::string> tracked;
  /// The repository's `info/exclude` file; empty outside a repository.
  std::filesystem::path info_exclude_path;
  /// The user's `core.excludesFile`.
  std::filesystem::path global_ignore_path;
  bool enter_submodules = false;
};

/// Lists the files on disk that are not ignored, without blob ids. Does not follow symbolic links.
std::vector<git::TreeFile> list_directory(const DirectoryWalk& walk, Coverage& coverage);

/// True if `path` is an element of `sorted_paths` or an ancestor directory of one.
bool contains_path_or_descendant(std::span<const std::string> sorted_paths,
                                 const std::string& path);

}  // namespace vulnlore::codebase
