#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/commands/representations.hpp"
#include "app/commands/result.hpp"
#include "corpus/dataset/audit.hpp"
#include "corpus/dataset/feature_store.hpp"
#include "corpus/store/deduplication.hpp"

namespace vulnlore::commands {

struct CorpusCount {
  /// "corpus", "language ID", "split NAME" or "dropped".
  std::string group;
  /// A table, a role or a drop reason.
  std::string name;
  std::size_t count = 0;
};

using CorpusStats = std::vector<CorpusCount>;

struct CorpusStatsOptions {
  std::filesystem::path corpus;
};

Result<CorpusStats> compute_corpus_stats(const CorpusStatsOptions& options);

struct CorpusAuditOptions {
  std::filesystem::path corpus;
  /// The languages to select; empty selects all.
  std::vector<std::string> languages;
  bool no_cache = false;
  std::uint64_t seed = 0;
};

Result<std::vector<dataset::AuditFinding>> audit_corpus(const CorpusAuditOptions& options);

/// Receives the representation of all exported rows at once.
class MatrixSink {
 public:
  virtual ~MatrixSink() = default;

  virtual void set_matrix(const dataset::FeatureStore& features, const dataset::RowIndices& rows,
                          dataset::Representation representation) = 0;
};

struct CorpusExportOptions {
  std::filesystem::path corpus;
  /// The roles to export; empty selects all.
  std::vector<std::string> roles;
  /// The split to export; empty selects all.
  std::string split;
  RepresentationSelection representations;
  /// If false, a row must be unique in each of `representations`.
  bool keep_duplicates = false;
  bool include_source = true;
  bool no_cache = false;
  /// If not null, receives the representation values, which are then omitted from the rows.
  MatrixSink* matrix_sink = nullptr;
};

using CorpusRowHandler = std::function<void(const store::CorpusRow&, const RepresentationValues&)>;

/// Calls `on_row` for each selected row. Returns the number of rows.
Result<std::size_t> export_corpus(const CorpusExportOptions& options,
                                  const CorpusRowHandler& on_row);

using SnapshotHandler = std::function<void(const std::string& repository, const store::Snapshot&)>;

/// Calls `on_snapshot` for each snapshot in `options.split`. Returns the number of snapshots.
Result<std::size_t> export_snapshots(const CorpusExportOptions& options,
                                     const SnapshotHandler& on_snapshot);

}  // namespace vulnlore::commands
