#pragma once

// Training data: complete historical snapshots, labeled by later fixes. Mixing old positives with
// current negatives would leak the label through the date.

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/storage/cache.hpp"
#include "scan/features/features.hpp"

namespace vulnlore::ranker {

/// One snapshot of one project.
struct SnapshotExample {
  std::string project;
  /// Number of fixes in the project, across all dates.
  std::size_t project_fix_count = 0;
  Timestamp as_of = 0;
  git::ObjectId commit;
  features::Features features;
  /// The language of each function, by function index.
  std::vector<const syntax::Language*> languages;
  /// Indices of the non-nested functions, the only functions used in training and validation.
  std::vector<std::uint32_t> outermost;
  /// Label weight by function index, for the outermost functions that were fixed later.
  std::map<std::uint32_t, float> fixed;

  /// Returns the language family with the most entries in `fixed`.
  [[nodiscard]] std::string_view get_main_family() const;
};

struct SnapshotSource {
  std::filesystem::path corpus;
  /// Clone directory that is searched first; the fallback is the path recorded at mining time.
  std::filesystem::path repos;
  /// An empty `split` selects all fixes.
  std::string split;
};

struct LoadedSnapshots {
  std::vector<SnapshotExample> examples;
  /// Number of repositories that failed to load; each is logged as a warning.
  std::size_t unreadable_count = 0;
};

/// Throws if no snapshot in `source` is readable and has a later fix.
LoadedSnapshots load_snapshot_examples(const SnapshotSource& source, storage::Cache& cache);

}  // namespace vulnlore::ranker
