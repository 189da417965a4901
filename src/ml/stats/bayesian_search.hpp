#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace vulnlore::stats {

/// A hyperparameter configuration with each coordinate scaled to [0, 1].
using Point = std::vector<double>;

struct Observation {
  Point point;
  double score = 0;
};

/// Returns the index of the candidate with the highest expected improvement under a Gaussian
/// process fitted to `observations`, which must not be empty.
std::size_t select_next_candidate(std::span<const Observation> observations,
                                  std::span<const Point> candidates);

}  // namespace vulnlore::stats
