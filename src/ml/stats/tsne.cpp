#include "ml/stats/tsne.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::stats {
namespace {

using Position = std::array<double, 2>;
using Matrix = std::vector<std::vector<double>>;

constexpr double perplexity = 30;
constexpr int step_count = 500;
constexpr int early_step_count = 150;
constexpr double exaggeration = 12;

/// Converts one row's squared `distances` to probabilities, bisecting the bandwidth for
/// `perplexity`.
std::vector<double> compute_neighbor_probabilities(std::vector<double> distances,
                                                   std::size_t self) {
  distances[self] = std::ranges::max(distances);
  const double nearest = std::ranges::min(distances);
  const double target_entropy = std::log(std::min(perplexity, distances.size() / 3.0));
  std::vector<double> probabilities(distances.size());
  double log_precision = 0;
  for (int iteration = 0; iteration < 24; ++iteration) {
    const double precision = std::exp(log_precision);
    double total = 0;
    double weighted = 0;
    for (std::size_t other = 0; other < distances.size(); ++other) {
      const double cost = precision * (distances[other] - nearest);
      total += probabilities[other] = other == self ? 0 : std::exp(-cost);
      weighted += probabilities[other] * cost;
    }
    for (double& probability : probabilities) probability /= total;
    const double entropy = std::log(total) + weighted / total;
    log_precision += std::ldexp(entropy > target_entropy ? 16 : -16, -iteration);
  }
  return probabilities;
}

Matrix compute_affinities(std::span<const float> rows, std::size_t dimension_count) {
  const auto count = rows.size() / dimension_count;
  Matrix probabilities(count);
  run_in_parallel(count, [&](std::size_t self) {
    std::vector<double> distances(count);
    for (std::size_t other = 0; other < count; ++other) {
      for (std::size_t i = 0; i < dimension_count; ++i) {
        distances[other] +=
            std::pow(rows[self * dimension_count + i] - rows[other * dimension_count + i], 2);
      }
    }
    probabilities[self] = compute_neighbor_probabilities(std::move(distances), self);
  });
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t other = 0; other < row; ++other) {
      probabilities[row][other] = probabilities[other][row] =
          (probabilities[row][other] + probabilities[other][row]) / (2 * count);
    }
  }
  return probabilities;
}

std::vector<Position> compute_gradient(const Matrix& affinity, std::span<const Position> positions,
                                       double attraction_scale) {
  std::vector<Position> attraction(positions.size());
  std::vector<Position> repulsion(positions.size());
  double total = 0;
  for (std::size_t row = 0; row < positions.size(); ++row) {
    for (std::size_t other = 0; other < positions.size(); ++other) {
      const Position difference{positions[row][0] - positions[other][0],
                                positions[row][1] - positions[other][1]};
      const double similarity =
          row == other ? 0
                       : 1 / (1 + difference[0] * difference[0] + difference[1] * difference[1]);
      total += similarity;
      for (const int axis : {0, 1}) {
        attraction[row][axis] += affinity[row][other] * similarity * difference[axis];
        repulsion[row][axis] += similarity * similarity * difference[axis];
      }
    }
  }
  for (std::size_t row = 0; row < positions.size(); ++row) {
    for (const int axis : {0, 1}) {
      attraction[row][axis] =
          4 * (attraction_scale * attraction[row][axis] - repulsion[row][axis] / total);
    }
  }
  return attraction;
}

}  // namespace

std::vector<Position> compute_tsne(std::span<const float> rows, std::size_t dimension_count,
                                   std::uint64_t seed) {
  std::vector<Position> positions(rows.size() / dimension_count);
  if (positions.size() < 2) return positions;
  const auto affinity = compute_affinities(rows, dimension_count);
  Random random(seed);
  for (auto& position : positions)
    position = {1e-4 * random.draw_normal(), 1e-4 * random.draw_normal()};
  std::vector<Position> velocities(positions.size());
  for (int step = 0; step < step_count; ++step) {
    const bool is_early = step < early_step_count;
    const double attraction_scale = is_early ? exaggeration : 1;
    // The largest learning rate at which the attractive term does not overshoot.
    const double rate = positions.size() / (4 * attraction_scale);
    const auto gradients = compute_gradient(affinity, positions, attraction_scale);
    for (std::size_t row = 0; row < positions.size(); ++row) {
      for (const int axis : {0, 1}) {
        auto& velocity = velocities[row][axis];
        velocity = (is_early ? 0.5 : 0.8) * velocity - rate * gradients[row][axis];
        positions[row][axis] += velocity;
      }
    }
  }
  return positions;
}

}  // namespace vulnlore::stats
