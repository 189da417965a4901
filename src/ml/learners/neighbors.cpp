#include "ml/learners/neighbors.hpp"

#include <cmath>
#include <memory>

#include "ml/learners/distances.hpp"

namespace vulnlore::learners {
namespace {

double compute_rank_weight(double rank, double count, double dimension_count) {
  const double power = 2 / dimension_count;
  const double step = std::pow(rank + 1, 1 + power) - std::pow(rank, 1 + power);
  return 1 + (1 - step / std::pow(count, power)) / power;
}

double compute_vote_margin(std::span<const Neighbor> neighbors, std::span<const float> labels,
                           Voting voting, std::size_t dimension_count) {
  constexpr double epsilon = 1e-30;
  double positive = 0;
  double total = 0;
  for (std::size_t rank = 0; const auto& [squared_distance, row] : neighbors) {
    double weight = 1;
    if (voting == Voting::inverse_distance) weight = 1 / std::sqrt(squared_distance + epsilon);
    if (voting == Voting::by_rank)
      weight = compute_rank_weight(rank++, neighbors.size(), dimension_count);
    positive += weight * labels[row];
    total += weight;
  }
  return positive / total - 0.5;
}

}  // namespace

Model fit_nearest_neighbors(const Dataset& data, std::size_t neighbor_count, Voting voting) {
  return [=, references = std::make_shared<const DistanceIndex>(data.rows),
          labels = data.targets.labels](const SparseMatrix& rows, std::size_t first,
                                        std::span<float> margins) {
    references->compute_distances(
        rows, first, margins.size(), [&](std::size_t row, auto distances) {
          margins[row - first] = compute_vote_margin(find_nearest(distances, neighbor_count),
                                                     labels, voting, rows.get_column_count());
        });
  };
}

}  // namespace vulnlore::learners
