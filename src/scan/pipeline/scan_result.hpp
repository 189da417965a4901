#pragma once

#include <cstddef>
#include <set>
#include <string_view>

#include "scan/pipeline/review.hpp"
#include "scan/pipeline/scan_plan.hpp"

namespace vulnlore::pipeline {

/// A completed scan. Owns the codebase, ranking and caches that its `Review` references.
class ScanResult {
 public:
  /// Runs the scan: ranks the codebase, resolves the marks, compares the branch with its base,
  /// evaluates the gates, and selects and explains the rows.
  explicit ScanResult(ScanPlan plan);
  ScanResult(const ScanResult&) = delete;
  ScanResult& operator=(const ScanResult&) = delete;

  [[nodiscard]] const ScanPlan& get_plan() const { return plan_; }
  [[nodiscard]] const Review& get_review() const { return review_; }

  /// Number of invalid lines in the marks file and in the fix lists.
  [[nodiscard]] std::size_t count_invalid_inputs() const {
    return plan_.invalid_mark_count + plan_.known_fixes.unreadable_count;
  }
  /// Display names of the scanned languages that have too little training data in the model.
  [[nodiscard]] std::set<std::string_view> find_unmeasured_languages() const;

 private:
  ranker::Ranking rank_codebase();
  void explain_rows();

  ScanPlan plan_;
  storage::Cache cache_;
  marks::IdentityTable identities_;
  ranker::Ranking ranking_;
  /// Null if `ranking_` has no change history.
  const git::CommitLog* log_;
  history::FixBlame fix_blame_;
  Review review_;
};

}  // namespace vulnlore::pipeline
