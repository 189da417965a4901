#include "ml/stats/bayesian_search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "ml/stats/descriptive.hpp"

namespace vulnlore::stats {
namespace {

using Vector = std::vector<double>;

// The kernel parameters are fixed, because there are too few observations to fit them.
constexpr double length_scale = 0.4;
constexpr double noise = 0.01;

double compute_dot_product(const Vector& left, const Vector& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

Vector compute_covariances(std::span<const Observation> observations, const Point& point) {
  Vector values;
  for (const auto& [other, score] : observations) {
    const double squared_distance = compute_dot_product(point, point) -
                                    2 * compute_dot_product(point, other) +
                                    compute_dot_product(other, other);
    values.push_back(std::exp(-squared_distance / (2 * length_scale * length_scale)));
  }
  return values;
}

/// Solves `lower * x = values`.
Vector solve_lower_triangular(const std::vector<Vector>& lower, const Vector& values) {
  Vector solution;
  for (const auto& row : lower) {
    solution.push_back((values[solution.size()] - compute_dot_product(solution, row)) / row.back());
  }
  return solution;
}

}  // namespace

std::size_t select_next_candidate(std::span<const Observation> observations,
                                  std::span<const Point> candidates) {
  Vector scores;
  std::vector<Vector> cholesky;
  for (const auto& [point, score] : observations) {
    auto row = solve_lower_triangular(cholesky, compute_covariances(observations, point));
    row.push_back(std::sqrt(1 + noise - compute_dot_product(row, row)));
    cholesky.push_back(std::move(row));
    scores.push_back(score);
  }
  const double score_mean = *compute_mean(scores);
  const double score_deviation = std::max(compute_standard_deviation(scores).value_or(0), 1e-9);
  for (double& score : scores) score = (score - score_mean) / score_deviation;
  const double best = std::ranges::max(scores);
  const auto whitened = solve_lower_triangular(cholesky, scores);

  Vector improvements;
  for (const auto& candidate : candidates) {
    const auto weights =
        solve_lower_triangular(cholesky, compute_covariances(observations, candidate));
    const double deviation = std::sqrt(std::max(1 - compute_dot_product(weights, weights), 1e-12));
    const double z = (compute_dot_product(weights, whitened) - best) / deviation;
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    improvements.push_back(deviation * (z * std::erfc(-z / std::numbers::sqrt2) / 2 + density));
  }
  return std::ranges::max_element(improvements) - improvements.begin();
}

}  // namespace vulnlore::stats
