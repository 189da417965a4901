#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "base/storage/database.hpp"
#include "corpus/store/records.hpp"
#include "source/diff/changed_functions.hpp"

namespace vulnlore::store {

/// SQL condition that matches the repository named by parameter 1. Forge names are
/// case-insensitive; local paths, which start with a slash, are case-sensitive.
constexpr auto repository_name_condition =
    "name = ?1 OR (name = ?1 COLLATE NOCASE AND ?1 NOT LIKE '/%')";

/// The rows of a function table that belong to one commit.
struct ImportedFix : Fix {
  std::vector<FixMetadata> metadata_entries;
  /// Functions with a negative label. In `pairs`, the `after` version may be empty.
  std::vector<diff::FunctionSample> easy_negatives;
};

struct MinedFix {
  diff::CommitChanges changes;
  std::vector<FixMetadata> metadata_entries;
};

/// Writes the data mined from one repository. Each call is one idempotent transaction.
class RepositoryWriter {
 public:
  RepositoryWriter(storage::Database& database, const std::string& name,
                   const std::filesystem::path& directory);

  [[nodiscard]] bool has_fix(const git::ObjectId& commit) const;
  void add_fixes(std::span<const MinedFix> fixes);
  /// `commit` must be stored already.
  void add_metadata(const git::ObjectId& commit, std::span<const FixMetadata> metadata_entries);

  /// Stores `fixes`. Mining an imported commit later replaces the commit's imported functions.
  void add_imported_fixes(std::span<const ImportedFix> fixes);

  using AddSample = std::function<void(const diff::FunctionSample&)>;
  [[nodiscard]] bool has_easy_negatives(const git::ObjectId& tip) const;
  void replace_easy_negatives(const git::Commit& tip,
                              const std::function<void(const AddSample&)>& produce_samples);

  [[nodiscard]] bool has_snapshots(const git::ObjectId& tip) const;
  void replace_snapshots(const git::ObjectId& tip, std::span<const Snapshot> snapshots);

  [[nodiscard]] std::int64_t get_id() const { return id_; }

 private:
  void insert_fix(const diff::CommitChanges& changes);
  void insert_metadata(const git::ObjectId& commit, std::span<const FixMetadata> metadata_entries);
  void insert_function(const diff::FunctionSample& sample, diff::SampleRole role,
                       const std::string& revision, Timestamp committed, auto fix, auto pair);
  void delete_functions(auto fix);

  storage::Database& database_;
  std::string name_;
  std::int64_t id_ = 0;
};

/// Records a listed commit that could not be read. Mining the commit deletes the record.
void record_unmined_commit(storage::Database& database, const std::string& repository,
                           const std::string& commit, const std::string& reason);

}  // namespace vulnlore::store
