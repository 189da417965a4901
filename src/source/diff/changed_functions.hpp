#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "source/diff/function_sample.hpp"
#include "source/git/repository.hpp"

namespace vulnlore::diff {

/// The function-level diff between a commit and its first parent.
struct CommitChanges {
  git::Commit commit;
  std::vector<FunctionPair> pairs;
  /// Number of items that produced no pair, by reason. Each reason starts with the unit it counts.
  std::map<std::string, std::size_t> drop_counts;
  /// Paths whose blobs are missing from the clone.
  std::vector<std::string> missing_files;
};

/// A change inside a nested function is attributed to that function, not to the enclosing one.
CommitChanges find_changed_functions(const git::Repository& repository, const git::ObjectId& commit,
                                     syntax::Units units = syntax::Units::functions);

}  // namespace vulnlore::diff
