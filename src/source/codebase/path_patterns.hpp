#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vulnlore::codebase {

/// Patterns in `.gitignore` syntax. libgit2 supports them only inside a repository, and follows
/// symbolic links to read them.
class PathPatterns {
 public:
  PathPatterns() = default;
  explicit PathPatterns(std::span<const std::string> lines);

  /// Adds the `lines` of an ignore file in `directory`, which is empty or ends in a slash.
  void add_patterns(std::string_view lines, std::string_view directory = {});
  [[nodiscard]] std::size_t size() const { return patterns_.size(); }
  /// Removes all patterns after the first `count`.
  void truncate(std::size_t count) { patterns_.resize(count); }

  /// True if the last pattern that matches `path` itself is not negated.
  [[nodiscard]] bool matches_path(std::string_view path, bool is_directory) const;
  /// True if `file` or any of its ancestor directories matches.
  [[nodiscard]] bool matches_path_or_ancestor(std::string_view file) const;

 private:
  struct Pattern {
    std::size_t directory_depth = 0;
    std::vector<std::string> components;
    bool negated = false;
    bool directories_only = false;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace vulnlore::codebase
