#include "source/codebase/path_patterns.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"

namespace vulnlore::codebase {
namespace {

using Components = std::span<const std::string>;

/// `**` matches any number of components. Backtracking only to the latest `**` keeps the time
/// polynomial.
bool match_components(Components pattern, Components path) {
  const auto match_glob = [](const std::string& glob, const std::string& name) {
    return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
  };
  if (path.empty() || !match_glob(pattern.back(), path.back())) return false;
  std::size_t pattern_index = 0;
  std::optional<std::pair<std::size_t, std::size_t>> backtrack;
  for (std::size_t path_index = 0; path_index < path.size();) {
    if (pattern_index < pattern.size() && pattern[pattern_index] == "**") {
      backtrack = {++pattern_index, path_index};
    } else if (pattern_index < pattern.size() &&
               match_glob(pattern[pattern_index], path[path_index])) {
      ++pattern_index;
      ++path_index;
    } else if (backtrack) {
      pattern_index = backtrack->first;
      path_index = ++backtrack->second;
    } else {
      return false;
    }
  }
  return pattern_index == pattern.size();
}

}  // namespace

PathPatterns::PathPatterns(std::span<const std::string> lines) {
  for (const std::string_view line : lines)
    add_patterns(line.starts_with("./") ? line.substr(1) : line);
}

void PathPatterns::add_patterns(std::string_view lines, std::string_view directory) {
  for (auto line : split_text(lines, '\n')) {
    while ((line.ends_with(' ') && !line.ends_with("\\ ")) || line.ends_with('\r')) {
      line.remove_suffix(1);
    }
    if (line.starts_with('#')) continue;
    Pattern pattern{.directory_depth = static_cast<std::size_t>(std::ranges::count(directory, '/')),
                    .negated = line.starts_with('!'),
                    .directories_only = line.ends_with('/')};
    if (pattern.negated) line.remove_prefix(1);
    if (pattern.directories_only) line.remove_suffix(1);
    if (line.find_first_not_of('/') == std::string_view::npos) continue;

    if (!line.contains('/')) pattern.components.emplace_back("**");
    for (const auto name : split_text(line, '/')) {
      if (!name.empty()) pattern.components.emplace_back(name);
    }
    if (pattern.components.back() == "**") pattern.components.emplace_back("*");
    patterns_.push_back(std::move(pattern));
  }
}

bool PathPatterns::matches_path(std::string_view path, bool is_directory) const {
  if (patterns_.empty()) return false;
  const auto views = split_text(path, '/');
  const std::vector<std::string> components(views.begin(), views.end());
  for (const auto& pattern : patterns_ | std::views::reverse) {
    if (pattern.directories_only && !is_directory) continue;
    if (match_components(pattern.components,
                         Components(components).subspan(pattern.directory_depth)))
      return !pattern.negated;
  }
  return false;
}

bool PathPatterns::matches_path_or_ancestor(std::string_view file) const {
  for (auto slash = file.find('/'); slash != std::string_view::npos;
       slash = file.find('/', slash + 1)) {
    if (matches_path(file.substr(0, slash), true)) return true;
  }
  return matches_path(file, false);
}

}  // namespace vulnlore::codebase
