#include "app/commands/scan_unpatched.hpp"

#include <utility>

#include "app/commands/diagnostic_recorder.hpp"
#include "base/error.hpp"
#include "corpus/store/schema.hpp"

namespace vulnlore::commands {

Result<unpatched::UnpatchedSearch> scan_unpatched(const UnpatchedOptions& options) {
  DiagnosticRecorder recorder;
  auto corpus = store::open_corpus(options.corpus, storage::Database::Access::open_existing);
  auto source = options.source;
  source.selection.excludes_only_tests = true;
  storage::Cache cache(!options.no_cache);
  auto search = unpatched::find_unpatched(source.open_codebase(), corpus, cache);
  if (search.fix_count == 0 && options.fail_on_match) {
    throw Error(options.corpus,
                "--fail-on unpatched needs a fixed function in a scanned language, and the corpus "
                "has none");
  }
  const auto status = get_status(0, options.fail_on_match && !search.found.empty());
  return recorder.make_result(std::move(search), status);
}

}  // namespace vulnlore::commands
