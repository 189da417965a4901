#include "ml/learners/lbfgs.hpp"

#include <cmath>
#include <deque>
#include <numeric>

namespace vulnlore::learners {
namespace {

using Vector = std::vector<double>;

constexpr std::size_t history_size = 10;
constexpr int max_backtracking_steps = 30;
/// On an ill-conditioned objective, a step without progress can precede a large improvement.
constexpr int max_stall_count = 3;
constexpr double sufficient_decrease = 1e-4;

double compute_dot_product(const Vector& a, const Vector& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

Vector add_scaled(Vector a, double factor, const Vector& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
  return a;
}

struct Step {
  Vector displacement;
  Vector gradient_change;
  double curvature;
};

/// The L-BFGS two-loop recursion: multiplies the gradient by the inverse Hessian estimated from
/// `steps`.
Vector compute_ascent_direction(Vector direction, const std::deque<Step>& steps) {
  Vector alphas(steps.size());
  for (auto i = steps.size(); i-- > 0;) {
    alphas[i] = compute_dot_product(steps[i].displacement, direction) / steps[i].curvature;
    direction = add_scaled(std::move(direction), -alphas[i], steps[i].gradient_change);
  }
  const double scale =
      steps.empty() ? 1 / std::sqrt(compute_dot_product(direction, direction))
                    : steps.back().curvature / compute_dot_product(steps.back().gradient_change,
                                                                   steps.back().gradient_change);
  for (auto& value : direction) value *= scale;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const double beta =
        compute_dot_product(steps[i].gradient_change, direction) / steps[i].curvature;
    direction = add_scaled(std::move(direction), alphas[i] - beta, steps[i].displacement);
  }
  return direction;
}

}  // namespace

Vector minimize_objective(const Objective& objective, Vector start,
                          const Convergence& convergence) {
  Vector point = std::move(start);
  Vector gradient(point.size());
  double value = objective(point, gradient);
  std::deque<Step> steps;
  int stall_count = 0;

  for (int iteration = 0;
       iteration < convergence.max_iterations && compute_dot_product(gradient, gradient) > 0;
       ++iteration) {
    const auto direction = compute_ascent_direction(gradient, steps);
    const double slope = compute_dot_product(gradient, direction);
    Vector next;
    Vector next_gradient(point.size());
    double next_value = value;
    for (int halving_count = 0; halving_count < max_backtracking_steps; ++halving_count) {
      const double length = std::ldexp(1.0, -halving_count);
      next = add_scaled(point, -length, direction);
      next_value = objective(next, next_gradient);
      if (next_value <= value - sufficient_decrease * length * slope) break;
    }
    if (!(next_value < value)) break;

    Step step{add_scaled(next, -1, point), add_scaled(next_gradient, -1, gradient), 0};
    step.curvature = compute_dot_product(step.displacement, step.gradient_change);
    if (step.curvature > 0) steps.push_back(std::move(step));
    if (steps.size() > history_size) steps.pop_front();
    stall_count =
        value - next_value <= convergence.tolerance * std::abs(value) ? stall_count + 1 : 0;
    point = std::move(next);
    gradient = std::move(next_gradient);
    value = next_value;
    if (stall_count == max_stall_count) break;
  }
  return point;
}

}  // namespace vulnlore::learners
