#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "app/commands/result.hpp"
#include "scan/marks/mark_editor.hpp"

namespace vulnlore::commands {

struct MarkOptions {
  /// Source locations in FILE:LINE format.
  std::vector<std::filesystem::path> locations;
  std::string verdict = "ok";
  std::string note;
  std::filesystem::path import_file;
  bool remove = false;

  bool prune = false;
  /// If empty, derived from the first location, or from the current directory.
  std::filesystem::path root;
  bool no_cache = false;
};

struct MarkEdit {
  enum class Kind { added, imported, removed };

  Kind kind = Kind::added;
  std::size_t mark_count = 0;
  /// The new marks, if `kind` is `added`.
  std::vector<marks::Mark> added;
  std::filesystem::path marks_file;
};

/// Runs the first operation that `options` selects, in the order prune, remove, import, add.
Result<MarkEdit> edit_marks(const MarkOptions& options);

Result<std::vector<marks::ListedMark>> list_marks(const MarkOptions& options);

}  // namespace vulnlore::commands
