#pragma once

#include <filesystem>
#include <vector>

#include "app/commands/corpus.hpp"
#include "base/task_executor.hpp"
#include "corpus/mining/function_table.hpp"
#include "corpus/mining/mine.hpp"

namespace vulnlore::commands {

struct MineOptions {
  std::vector<std::filesystem::path> fix_lists;
  /// The clone directory defaults to `repos` next to the corpus.
  mining::MiningConfig plan;
  /// If a preset is set, `fix_lists` are function tables instead of commit lists.
  mining::ImportConfig import;
  std::filesystem::path corpus;

  /// If empty, mining runs in this process.
  TaskExecutor executor;
};

/// Returns the statistics of the resulting corpus.
Result<CorpusStats> mine_corpus(const MineOptions& options);

}  // namespace vulnlore::commands
