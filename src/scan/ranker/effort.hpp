#pragma once

// Review effort needed to reach a function in a ranking.

#include <span>
#include <vector>

#include "ml/stats/classification.hpp"

namespace vulnlore::ranker {

enum class EffortUnit { functions, lines };

struct EffortBudget {
  EffortUnit effort;
  double fraction;
};

/// Returns one interval per function, for a review in descending order of `priorities`.
std::vector<stats::EffortInterval> compute_effort_intervals(std::span<const float> priorities,
                                                            std::span<const float> line_counts,
                                                            EffortUnit effort);

/// Returns `scores`, divided by `line_counts` if `effort` is measured in lines.
std::vector<float> compute_review_priorities(std::span<const float> scores,
                                             std::span<const float> line_counts, EffortUnit effort);

}  // namespace vulnlore::ranker
