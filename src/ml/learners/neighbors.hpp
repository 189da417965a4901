#pragma once

#include <cstddef>
#include <cstdint>

#include "ml/learners/dataset.hpp"
#include "ml/learners/model.hpp"

namespace vulnlore::learners {

/// The weighting of a neighbor's vote.
enum class Voting : std::uint8_t {
  equal,
  inverse_distance,
  /// Samworth's optimal weights, which decrease with the neighbor's rank.
  by_rank,
};

Model fit_nearest_neighbors(const Dataset& data, std::size_t neighbor_count, Voting voting);

}  // namespace vulnlore::learners
