#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "app/commands/corpus.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

void write_corpus_stats(Destination& destination, const commands::CorpusStats& stats);
void write_audit(Destination& destination, std::span<const dataset::AuditFinding> findings);

/// Streams a corpus's rows. A terminal table has only the location and role columns.
class CorpusRowWriter {
 public:
  CorpusRowWriter(Destination& destination, const commands::CorpusExportOptions& options);

  void write_row(const store::CorpusRow& row, const commands::RepresentationValues& values);

 private:
  Destination& destination_;
  /// The number of columns before the representation columns.
  std::size_t base_column_count_;
};

void set_snapshot_columns(Destination& destination);
/// Writes one row per later-fixed function.
void write_snapshot(Destination& destination, const std::string& repository,
                    const store::Snapshot& snapshot);

}  // namespace vulnlore::report
