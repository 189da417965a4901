#include "app/commands/corpus.hpp"
#include "app/commands/diagnostic_recorder.hpp"
#include "corpus/store/schema.hpp"

namespace vulnlore::commands {

Result<std::vector<dataset::AuditFinding>> audit_corpus(const CorpusAuditOptions& options) {
  DiagnosticRecorder recorder;
  auto database = store::open_corpus(options.corpus, storage::Database::Access::open_existing);
  storage::Cache cache(!options.no_cache);
  return recorder.make_result(
      dataset::audit_corpus(database, {options.languages}, cache, options.seed));
}

}  // namespace vulnlore::commands
