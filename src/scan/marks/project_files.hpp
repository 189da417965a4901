#pragma once

// The marks and settings files at the root of a repository. Both are untrusted input.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "source/codebase/codebase.hpp"

namespace vulnlore::marks {

struct ProjectFile {
  const char* name;
  std::size_t max_bytes;
};

constexpr ProjectFile marks_file{".vulnlore-marks.jsonl", std::size_t{256} << 20};
constexpr ProjectFile settings_file{".vulnlore.yaml", std::size_t{64} << 10};

struct ProjectFileText {
  /// A path or "commit:name", used in error messages.
  std::filesystem::path origin;
  /// The file's content in UTF-8; empty if the file does not exist.
  std::string text;
};

/// Reads `file` from `root`. Rejects a symbolic link, which could point outside `root`.
ProjectFileText read_project_file(const ProjectFile& file, const std::filesystem::path& root);

/// Reads from `commit` if it is set, otherwise from the directory or revision of `codebase`.
ProjectFileText read_project_file(const ProjectFile& file, const codebase::Codebase& codebase,
                                  const std::optional<git::ObjectId>& commit);

/// Returns true if `file` differs between `codebase` and `commit`.
bool has_changed_since(const ProjectFile& file, const codebase::Codebase& codebase,
                       const git::ObjectId& commit);

}  // namespace vulnlore::marks
