#include "scan/ranker/effort.hpp"

#include <algorithm>

namespace vulnlore::ranker {

std::vector<stats::EffortInterval> compute_effort_intervals(std::span<const float> priorities,
                                                            std::span<const float> line_counts,
                                                            EffortUnit effort) {
  std::vector<stats::ScoredItem> items(priorities.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = {priorities[i], effort == EffortUnit::lines ? line_counts[i] : 1};
    items[i].unit = i;
  }
  return stats::Ranking(std::move(items)).compute_effort_intervals();
}

std::vector<float> compute_review_priorities(std::span<const float> scores,
                                             std::span<const float> line_counts,
                                             EffortUnit effort) {
  std::vector<float> priorities(scores.begin(), scores.end());
  if (effort == EffortUnit::lines)
    std::ranges::transform(priorities, line_counts, priorities.begin(), std::divides());
  return priorities;
}

}  // namespace vulnlore::ranker
