#pragma once

#include <span>

#include "scan/features/term_similarity.hpp"

namespace vulnlore::features {

/// Totals over the commits that changed a function or a file, excluding the commit that created it.
struct ChangeStatistics {
  std::uint32_t change_count = 0;
  std::uint32_t two_year_change_count = 0;
  std::uint32_t hardening_count = 0;
  std::uint32_t security_fix_count = 0;
  /// Weighted sums: a commit's weight decays with its age and with the number of files it changes.
  float decayed_churn = 0;
  float decayed_hardenings = 0;
  float decayed_security_fixes = 0;
};

ChangeStatistics compute_change_statistics(std::span<const git::CommitChange> commit_changes,
                                           const ChangeHistory& history);

/// Requires `features.function_refs`, `features.terms` and `features.callees`.
void add_history_signals(const ChangeHistory& history, const TermSimilarity& similarity,
                         Features& features);

}  // namespace vulnlore::features
