#pragma once

// Resolves FILE:LINE arguments to functions.

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>

#include "scan/marks/mark_status.hpp"

namespace vulnlore::marks {

struct FileLine {
  /// Canonical absolute path of the source file.
  std::filesystem::path file;
  std::uint32_t line = 0;
};

/// Parses FILE:LINE. Resolves FILE against `root` if it is not empty; otherwise against the current
/// directory, then against the marks root, to which scan output is relative.
FileLine parse_file_line(const std::string& text, const std::filesystem::path& root);

/// Returns the directory of the marks file for `directory`: its work tree root, or else the nearest
/// ancestor that has a marks file or is the current directory.
std::filesystem::path find_marks_root(const std::filesystem::path& directory);

/// Returns the innermost unit at each of `file_lines`. Throws if a line is in no unit.
std::set<index::FunctionRef> find_functions_at(std::span<const FileLine> file_lines,
                                               IdentityTable& identities);

}  // namespace vulnlore::marks
