#pragma once

// Selects the stored functions that form the data set. Duplicates inflate evaluation metrics, and
// conflicting labels add noise.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "corpus/store/reader.hpp"

namespace vulnlore::store {

/// A retained function with its provenance.
struct CorpusRow {
  const StoredRepository& repository;
  /// The fix that `function` belongs to; null for a mined easy negative.
  const StoredFix* fix;
  const StoredFunction& function;

  /// Returns the split of the fix, or of the repository for an easy negative.
  [[nodiscard]] std::string get_split() const;
};

/// Visits the retained rows, grouped by repository, and returns the number of dropped rows by
/// reason. Functions with equal name and fingerprint are duplicates: the earliest is retained, and
/// a positive takes precedence over a negative.
std::map<std::string, std::size_t> for_each_corpus_row(
    storage::Database& database, TextMode text_mode,
    const std::function<void(const CorpusRow&)>& visit);

}  // namespace vulnlore::store
