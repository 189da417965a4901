#include "source/codebase/directory_walk.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "source/codebase/path_patterns.hpp"

namespace vulnlore::codebase {
namespace {

namespace fs = std::filesystem;
using Kind = git::TreeFile::Kind;

constexpr std::size_t max_ignore_bytes = std::size_t{1} << 20;

class DirectoryWalker {
 public:
  DirectoryWalker(const DirectoryWalk& walk, Coverage& coverage)
      : walk_(walk), coverage_(coverage) {}

  std::vector<git::TreeFile> list_files() {
    // Unlike the repository's ignore files, the user's own may be a symbolic link.
    std::error_code ignored;
    read_ignore_file(fs::canonical(walk_.global_ignore_path, ignored), "");
    read_ignore_file(walk_.info_exclude_path, "");
    visit_directory("", false);
    return std::move(files_);
  }

 private:
  void read_ignore_file(const fs::path& file, const std::string& directory) {
    std::error_code status_error;
    if (!fs::is_regular_file(fs::symlink_status(file, status_error))) return;
    try {
      ignores_.add_patterns(decode_unicode(read_file(file, max_ignore_bytes)), directory);
    } catch (const Error&) {
      coverage_.skipped["an ignore file that is unreadable or over 1 MiB"].push_back(
          directory + file.filename().string());
    }
  }

  /// An ignored directory is visited only for its tracked files.
  void visit_directory(const std::string& directory, bool is_ignored) {
    const auto inherited_count = ignores_.size();
    read_ignore_file(walk_.root / directory / ".gitignore", directory);
    std::error_code error_code;
    for (fs::directory_iterator entry(walk_.root / directory, error_code), end;
         !error_code && entry != end; entry.increment(error_code)) {
      const auto name = entry->path().filename().string();
      if (name != ".git") visit_entry(*entry, directory + name, is_ignored);
    }
    if (error_code) coverage_.skipped["cannot read: " + error_code.message()].push_back(directory);
    ignores_.truncate(inherited_count);
  }

  void visit_entry(const fs::directory_entry& entry, const std::string& path, bool inside_ignored) {
    const bool is_subpath_ancestor = (walk_.subpath + '/').starts_with(path + '/');
    if (!is_subpath_ancestor && !walk_.subpath.empty() && !path.starts_with(walk_.subpath + '/'))
      return;
    std::error_code status_error;
    const bool is_link = entry.is_symlink(status_error);
    const bool is_directory = !is_link && entry.is_directory(status_error);
    const bool is_tracked = std::ranges::binary_search(walk_.tracked, path);
    const bool is_ignored = !is_tracked && path != walk_.subpath &&
                            (inside_ignored || ignores_.matches_path(path, is_directory));

    if (is_ignored && !is_subpath_ancestor && !contains_path_or_descendant(walk_.tracked, path)) {
      coverage_.excluded["ignored by .gitignore"].push_back(is_directory ? path + '/' : path);
    } else if (is_directory && is_tracked && !walk_.enter_submodules) {
      files_.push_back({.path = path, .kind = Kind::submodule});
    } else if (is_directory) {
      visit_directory(path + '/', is_ignored);
    } else {
      const bool is_regular = !is_link && entry.is_regular_file(status_error);
      files_.push_back({.path = path, .kind = is_regular ? Kind::regular : Kind::link});
    }
  }

  const DirectoryWalk& walk_;
  Coverage& coverage_;
  PathPatterns ignores_;
  std::vector<git::TreeFile> files_;
};

}  // namespace

std::vector<git::TreeFile> list_directory(const DirectoryWalk& walk, Coverage& coverage) {
  return DirectoryWalker(walk, coverage).list_files();
}

bool contains_path_or_descendant(std::span<const std::string> sorted_paths,
                                 const std::string& path) {
  const auto descendant = std::ranges::lower_bound(sorted_paths, path + '/');
  return (descendant != sorted_paths.end() && descendant->starts_with(path + '/')) ||
         std::ranges::binary_search(sorted_paths, path);
}

}  // namespace vulnlore::codebase
