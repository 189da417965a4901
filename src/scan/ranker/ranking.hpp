#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/storage/cache.hpp"
#include "scan/ranker/ranker.hpp"

namespace vulnlore::ranker {

/// The functions of a codebase, in `code_index` order, with their features and scores.
struct Ranking {
  index::CodeIndex code_index;
  std::optional<features::ChangeHistory> change_history;
  /// Explanation for an empty `change_history`.
  std::string no_history_reason;
  features::Features features;
  std::vector<float> scores;

  [[nodiscard]] const index::IndexedFile& get_file(std::size_t function) const {
    return code_index.files[features.function_refs[function].file_index];
  }
  [[nodiscard]] const index::FunctionSummary& get_summary(std::size_t function) const {
    return get_file(function).summary.functions[features.function_refs[function].function_index];
  }
};

/// Ranks revisions of one repository, or plain directories, and loads the git history only once.
class Scanner {
 public:
  /// Commits in `known_fixes` count as security fixes regardless of their messages.
  Scanner(const Ranker& ranker, storage::Cache& cache, std::vector<git::ObjectId> known_fixes = {});

  /// `analyses` run in the same pass over the files.
  Ranking rank_codebase(const codebase::Codebase& codebase,
                        const std::vector<index::FileAnalysis*>& analyses = {});

  /// Returns the log that the commit indices in `Ranking::change_history` refer to.
  [[nodiscard]] const git::CommitLog& get_log() const { return history_.value().get_log(); }

 private:
  const Ranker& ranker_;
  storage::Cache& cache_;
  std::vector<git::ObjectId> known_fixes_;
  std::optional<git::HistoryWalker> history_;
};

/// Returns all function indices by descending score. Ties are ordered by path and line.
std::vector<std::uint32_t> sort_by_score(const Ranking& ranking);

/// Greedily selects eligible functions by descending score per line, up to `line_budget` lines in
/// total. A line that is in several selected functions counts once.
std::vector<std::uint32_t> select_within_budget(
    const Ranking& ranking, std::size_t line_budget,
    const std::function<bool(std::uint32_t)>& is_eligible);

}  // namespace vulnlore::ranker
