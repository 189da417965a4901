#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scan/branch/branch.hpp"
#include "scan/marks/settings.hpp"
#include "scan/pipeline/scorer.hpp"

namespace vulnlore::pipeline {

/// A ranking with marks and branch changes: the input of every output format.
struct Review {
  const codebase::Codebase& codebase;
  const ranker::Ranking& ranking;
  marks::IdentityTable& identities;
  history::FixBlame& fix_blame;
  /// The log that `ranking.change_history` refers to, or null.
  const git::CommitLog* log = nullptr;
  std::optional<branch::BranchReport> branch;

  /// Function indices by descending score, and the one-based rank of each function.
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> ranks;

  std::vector<marks::Mark> marks;
  std::vector<marks::MarkStatus> mark_statuses;
  /// Index into `marks` by function index, for valid and lapsed marks.
  std::unordered_map<std::uint32_t, std::size_t> mark_indices;

  /// Indices of the functions to output, in order.
  std::vector<std::uint32_t> listed;
  /// Contains an entry for each function in `listed`.
  std::unordered_map<std::uint32_t, Explanation> explanations;
  /// Gate failure messages, which contain no text from the repository.
  std::vector<std::string> failures;

  void compute_ranks();
  void set_marks(std::vector<marks::Mark> oldest_first);

  /// Returns the mark of `function` if its status is `state`, otherwise null.
  [[nodiscard]] const marks::Mark* find_mark(std::uint32_t function,
                                             marks::MarkStatus::State state) const;
  /// Returns true if there is no branch comparison or the branch changes `function`.
  [[nodiscard]] bool is_in_scope(std::uint32_t function) const;
  /// Returns true if `function` is in scope and has no valid mark, is marked needs-fix, or reverts
  /// a fix.
  [[nodiscard]] bool needs_review(std::uint32_t function) const;
  [[nodiscard]] std::vector<const branch::RevertedFix*> get_reverted_fixes(
      std::uint32_t function) const;
  [[nodiscard]] const Explanation& get_explanation(std::uint32_t function) const;
  [[nodiscard]] std::vector<std::string> get_reason_texts(std::uint32_t function) const;
  /// Returns the alerts shown before the reasons, such as "undoes security fix 1a2b" or "mark
  /// lapsed".
  [[nodiscard]] std::vector<std::string> format_alerts(std::uint32_t function) const;
  /// Formats the rank of `function` as in "top 2%".
  [[nodiscard]] std::string format_percentile(std::uint32_t function) const;
};

/// Returns one message per failed gate. Throws if a gate needs history that the clone is missing.
std::vector<std::string> evaluate_gates(const Review& review, const marks::Gates& gates);

}  // namespace vulnlore::pipeline
