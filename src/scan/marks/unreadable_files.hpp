#pragma once

// Distinguishes a marked function that was deleted from one that could not be read.

#include <string>
#include <unordered_set>

#include "source/codebase/codebase.hpp"

namespace vulnlore::marks {

/// For a `path` that is not among the files of `codebase`: true unless it is known to be deleted.
/// It may be excluded, in an unreadable directory, or in a submodule that is not checked out.
bool may_exist_outside_codebase(const codebase::Codebase& codebase, const std::string& path);

/// Tells which functions were deleted from a file that has syntax errors.
class DeletedNameDetector {
 public:
  explicit DeletedNameDetector(std::string bytes);

  /// True if `name` is an identifier that does not occur in the file.
  [[nodiscard]] bool is_deleted(const std::string& name) const;

 private:
  std::unordered_set<std::string> identifiers_;
};

}  // namespace vulnlore::marks
