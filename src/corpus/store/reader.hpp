#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/storage/database.hpp"
#include "corpus/store/records.hpp"

namespace vulnlore::store {

/// A fix with the union of its metadata from all fix lists.
struct StoredFix : Fix {
  std::int64_t id = 0;
  std::string subject;
  std::set<std::string> advisories;
  std::set<std::string> cwes;
  std::set<std::string> sources;
  std::set<std::string> splits;
};

struct StoredRepository {
  std::int64_t id = 0;
  std::string name;
  std::filesystem::path directory;
  /// The split common to all fixes of the repository, or empty if the splits differ.
  std::string split;
};

struct StoredFunction {
  std::int64_t id = 0;
  diff::SampleRole role = diff::SampleRole::easy;
  /// Row id in the `fixes` table; 0 for a mined easy negative.
  std::int64_t fix = 0;
  std::size_t pair = 0;
  std::string revision;
  Timestamp committed = 0;
  diff::FunctionSample sample;
};

enum class TextMode {
  excluded,
  included,
  /// Includes only the texts of top-level and template units.
  except_functions,
};

/// Returns the repositories sorted by name.
std::vector<StoredRepository> read_repositories(storage::Database& database);

/// Returns the fixes by ascending commit time, with all pairs, including duplicates.
std::vector<StoredFix> read_fixes(storage::Database& database, std::int64_t repository,
                                  TextMode text_mode);

std::vector<Snapshot> read_snapshots(storage::Database& database, std::int64_t repository);

/// Visits pairs by commit time, then easy negatives by path.
void for_each_function(storage::Database& database, std::int64_t repository, TextMode text_mode,
                       const std::function<void(const StoredFunction&)>& visit);

/// Returns the number of dropped or unreadable items, by reason.
std::map<std::string, std::size_t> read_drop_counts(storage::Database& database);

}  // namespace vulnlore::store
