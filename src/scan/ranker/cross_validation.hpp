#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ml/stats/bootstrap.hpp"
#include "scan/ranker/effort.hpp"
#include "scan/ranker/snapshot_examples.hpp"

namespace vulnlore::ranker {

constexpr std::array<EffortBudget, 2> default_budgets = {
    {{EffortUnit::functions, 0.1}, {EffortUnit::lines, 0.2}}};

struct ValidationResult {
  /// Language family id, or "all".
  std::string language;
  /// Variant name, such as "model", "length" or "without words".
  std::string ranker;
  std::size_t project_count = 0;
  /// Recall of later-fixed functions at each of `default_budgets`, macro-averaged over projects.
  std::vector<stats::Estimate> recalls;
};

/// Runs project-level cross-validation of the full model and of one ablation per signal group.
std::vector<ValidationResult> cross_validate_ranker(std::span<const SnapshotExample> examples,
                                                    std::size_t fold_count, std::uint64_t seed);

}  // namespace vulnlore::ranker
