#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/storage/cache.hpp"
#include "base/storage/database.hpp"
#include "corpus/store/reader.hpp"
#include "source/codebase/codebase.hpp"

namespace vulnlore::unpatched {

/// A function that matches the pre-fix version in the lines that a fix changed.
struct UnpatchedFunction {
  diff::FunctionSample function;
  /// The repository in the corpus, and the function's "path:name" there.
  std::string repository;
  std::string origin;
  git::ObjectId fix;
  std::string subject;
  std::vector<std::string> advisories;
  /// Dice similarity to the pre-fix version, in [0, 1].
  double similarity = 0;
  /// The lines that the fix added (`missing_lines`) and removed (`stale_lines`).
  std::vector<std::string> missing_lines;
  std::vector<std::string> stale_lines;
};

struct UnpatchedSearch {
  /// Sorted by path and line, then oldest fix first.
  std::vector<UnpatchedFunction> found;
  /// The fixes in the corpus that apply to a scanned language, and how many of them are in `found`.
  std::size_t fix_count = 0;
  std::size_t missing_fix_count = 0;
  codebase::Coverage coverage;
};

UnpatchedSearch find_unpatched(const codebase::Codebase& codebase, storage::Database& corpus,
                               storage::Cache& cache);

}  // namespace vulnlore::unpatched
