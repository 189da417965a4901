#include "ml/learners/linear.hpp"

#include <algorithm>
#include <numeric>

#include "ml/learners/whitening.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::learners {
namespace {

double compute_dot_product(std::span<const Entry> row, std::span<const double> weights,
                           double start) {
  for (const auto& entry : row) start += weights[entry.column] * entry.value;
  return start;
}

void add_scaled_row(std::span<const Entry> row, double factor, std::span<double> weights) {
  if (factor == 0) return;
  for (const auto& entry : row) weights[entry.column] += factor * entry.value;
}

LinearModel make_linear_model(std::span<const double> weights) {
  return {.weights = {weights.begin(), weights.end() - 1},
          .bias = static_cast<float>(weights.back())};
}

double compute_squared_norm(std::span<const Entry> row) {
  double sum = 0;
  for (const auto& entry : row) sum += double{entry.value} * entry.value;
  return sum;
}

}  // namespace

LossValue compute_loss(Loss loss, double margin, double label) {
  if (loss == Loss::logistic) {
    const double exponential = std::exp(-std::abs(margin));
    const double probability = margin >= 0 ? 1 / (1 + exponential) : compute_sigmoid(margin);
    return {std::max(margin, 0.0) + std::log1p(exponential) - label * margin, probability - label};
  }
  const double sign = 2 * label - 1;
  const double violation = std::max(1 - sign * margin, 0.0);
  if (loss == Loss::hinge) return {violation, violation > 0 ? -sign : 0};
  return {violation * violation, -2 * sign * violation};
}

LinearModel fit_linear(const SparseMatrix& rows, const Targets& targets, Loss loss, double l2,
                       const Convergence& convergence) {
  const auto bias = rows.get_column_count();
  const Whitening whitening(rows, targets, l2);
  const auto compute_objective = [&](std::span<const double> point, std::span<double> gradient) {
    const auto weights = whitening.to_weights(point);
    double total = 0;
    for (std::size_t column = 0; column < bias; ++column) {
      gradient[column] = l2 * weights[column];
      total += gradient[column] * weights[column] / 2;
    }
    gradient[bias] = 0;
    for (std::size_t i = 0; i < rows.get_row_count(); ++i) {
      const auto [value, slope] = compute_loss(
          loss, compute_dot_product(rows.get_row(i), weights, weights[bias]), targets.labels[i]);
      total += targets.weights[i] * value;
      add_scaled_row(rows.get_row(i), targets.weights[i] * slope, gradient);
      gradient[bias] += targets.weights[i] * slope;
    }
    whitening.transform_gradient(gradient);
    return total;
  };
  return make_linear_model(whitening.to_weights(
      minimize_objective(compute_objective, std::vector<double>(bias + 1), convergence)));
}

LinearModel fit_online(const Dataset& data, const SgdOptions& options, std::uint64_t seed) {
  // Every row updates the bias, but few rows update a given weight of a sparse matrix.
  const bool is_sparse =
      data.rows.get_entries().size() * 2 < data.size() * data.rows.get_column_count();
  const double bias_rate_factor = is_sparse ? 0.01 : 1;
  const bool is_passive_aggressive = options.aggressiveness > 0;
  // Bottou's schedule, in which the first step has the magnitude of a typical weight.
  double time = std::pow(options.alpha, -0.75);
  // The true weights are `scale` times `weights`, which makes weight decay O(1).
  double scale = 1;
  std::vector<double> weights(data.rows.get_column_count() + 1);
  auto sums = weights;
  auto& bias = weights.back();
  std::vector<std::uint32_t> order(data.size());
  std::iota(order.begin(), order.end(), 0);
  stats::Random random(seed);
  PlateauDetector plateau(1e-3, 5);
  std::size_t epoch = 0;
  for (bool done = false; !done;) {
    random.shuffle_items(order);
    double total = 0;
    for (const auto i : order) {
      const auto row = data.rows.get_row(i);
      const auto [value, slope] =
          compute_loss(options.loss, scale * compute_dot_product(row, weights, 0) + bias,
                       data.targets.labels[i]);
      total += value;
      double rate = 1 / (options.alpha * time++);
      if (!is_passive_aggressive) {
        scale *= std::max(1 - rate * options.alpha, 1e-9);
      } else if (value > 0) {
        rate = std::min(options.aggressiveness, value / compute_squared_norm(row));
      }
      const double step = -rate * std::clamp(slope, -1e12, 1e12) * data.targets.weights[i];
      add_scaled_row(row, step / scale, weights);
      bias += step * bias_rate_factor;
    }
    for (auto& weight : std::span(weights).first(data.rows.get_column_count())) weight *= scale;
    scale = 1;
    if (epoch++ > 0) std::ranges::transform(sums, weights, sums.begin(), std::plus());
    done = plateau.update_and_check(total / data.size()) || epoch >= options.max_epochs;
  }
  if (!options.average_weights || epoch < 2) return make_linear_model(weights);
  for (auto& sum : sums) sum /= epoch - 1;
  return make_linear_model(sums);
}

}  // namespace vulnlore::learners
