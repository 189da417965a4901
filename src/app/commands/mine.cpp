#include "app/commands/mine.hpp"

#include "app/commands/diagnostic_recorder.hpp"
#include "base/logging.hpp"
#include "corpus/mining/distributed_mining.hpp"
#include "corpus/mining/fix_sources.hpp"
#include "corpus/store/schema.hpp"

namespace vulnlore::commands {
namespace {

using ErrorCallback = std::function<void(const Error&)>;

/// With several input files, a read error is passed to `on_error` instead of aborting the run.
void for_each_file(const MineOptions& options, const ErrorCallback& on_error, auto read_file) {
  for (const auto& file : options.fix_lists) {
    try {
      read_file(file);
    } catch (const storage::DatabaseError&) {
      throw;
    } catch (const Error& error) {
      if (options.fix_lists.size() == 1) throw;
      on_error(error);
    }
  }
}

void import_tables(const MineOptions& options, const ErrorCallback& on_error) {
  std::size_t usable_count = 0;
  for_each_file(options, on_error, [&](const auto& file) {
    usable_count += mining::import_functions(file, options.import, options.corpus, on_error);
  });
  if (usable_count == 0) throw Error(options.fix_lists.front(), "no usable function is listed");
}

/// Returns the number of fixes that could not be mined.
std::size_t mine_lists(const MineOptions& options, const ErrorCallback& on_error) {
  std::vector<mining::ListedFix> fixes;
  for_each_file(options, on_error, [&](const auto& list) {
    for (auto& fix : mining::read_fix_source(list, on_error)) {
      if (fix.origin) {
        fixes.push_back(std::move(fix));
      } else {
        on_error(
            Error(fix.location + ": no repository; give a 'repository' column or a commit's URL"));
      }
    }
  });
  if (fixes.empty()) throw Error(options.fix_lists.front(), "no usable fix is listed");

  auto plan = options.plan;
  if (plan.clones.directory.empty()) plan.clones.directory = options.corpus.parent_path() / "repos";
  if (options.executor)
    return mining::mine_distributed(fixes, plan, options.corpus, options.executor);
  auto database = store::open_corpus(options.corpus, storage::Database::Access::create);
  return mining::mine_fixes(fixes, plan, database);
}

}  // namespace

Result<CorpusStats> mine_corpus(const MineOptions& options) {
  DiagnosticRecorder recorder;
  std::size_t unreadable_count = 0;
  const auto report_error = [&](const Error& error) {
    log_warning(error.what());
    ++unreadable_count;
  };
  if (options.import.preset.empty()) {
    unreadable_count += mine_lists(options, report_error);
  } else {
    import_tables(options, report_error);
  }
  return recorder.make_result(compute_corpus_stats({options.corpus}).value,
                              get_status(unreadable_count));
}

}  // namespace vulnlore::commands
