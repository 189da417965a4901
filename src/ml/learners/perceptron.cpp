#include "ml/learners/perceptron.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

#include "base/vectorized.hpp"
#include "ml/learners/linear.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::learners {
namespace {

constexpr std::size_t batch_size = 200;
constexpr std::size_t lane_count = 16;

/// The values of 16 hidden units, which the compiler keeps in vector registers.
using Lanes = std::array<float, lane_count>;

/// Parameter rows: one per input column, then the hidden biases, the output weights, and a row
/// whose first element is the output bias. Padding units in the last `Lanes` stay zero.
struct Network {
  std::size_t column_count;
  std::size_t block_count;
  std::vector<Lanes> values = std::vector<Lanes>((column_count + 3) * block_count);

  [[nodiscard]] std::size_t get_hidden_bias_index() const { return column_count; }
  [[nodiscard]] std::size_t get_output_weight_index() const { return column_count + 1; }
  [[nodiscard]] std::size_t get_output_bias_index() const { return column_count + 2; }
  [[nodiscard]] const Lanes* get_row(std::size_t index) const {
    return &values[index * block_count];
  }
  Lanes* get_row(std::size_t index) { return &values[index * block_count]; }
};

VULNLORE_VECTORISED double run_forward_pass(const Network& network, std::span<const Entry> row,
                                            Lanes* hidden) {
  Lanes output{};
  for (std::size_t block = 0; block < network.block_count; ++block) {
    auto sums = network.get_row(network.get_hidden_bias_index())[block];
    for (const auto [column, value] : row) {
      const auto& weights = network.get_row(column)[block];
      for (std::size_t i = 0; i < lane_count; ++i) sums[i] += value * weights[i];
    }
    const auto& weights = network.get_row(network.get_output_weight_index())[block];
    for (std::size_t i = 0; i < lane_count; ++i) sums[i] = sums[i] > 0 ? sums[i] : 0;
    for (std::size_t i = 0; i < lane_count; ++i) output[i] += sums[i] * weights[i];
    hidden[block] = sums;
  }
  return std::accumulate(output.begin(), output.end(),
                         network.get_row(network.get_output_bias_index())[0][0]);
}

VULNLORE_VECTORISED void run_backward_pass(const Network& network, std::span<const Entry> row,
                                           const Lanes* hidden, float slope, Network& gradient) {
  const auto add_gradient = [&](std::size_t index, std::size_t block, float factor,
                                const Lanes values) {
    auto& sums = gradient.get_row(index)[block];
    for (std::size_t i = 0; i < lane_count; ++i) sums[i] += factor * values[i];
  };
  gradient.get_row(network.get_output_bias_index())[0][0] += slope;
  for (std::size_t block = 0; block < network.block_count; ++block) {
    auto hidden_gradient = network.get_row(network.get_output_weight_index())[block];
    for (std::size_t i = 0; i < lane_count; ++i)
      hidden_gradient[i] *= hidden[block][i] > 0 ? slope : 0;
    add_gradient(network.get_output_weight_index(), block, slope, hidden[block]);
    add_gradient(network.get_hidden_bias_index(), block, 1, hidden_gradient);
    for (const auto [column, value] : row) add_gradient(column, block, value, hidden_gradient);
  }
}

/// Updates one row of `weights` and zeroes its `gradients`.
VULNLORE_VECTORISED void apply_adam_step(Lanes* __restrict weights, Lanes* __restrict gradients,
                                         Lanes* __restrict means, Lanes* __restrict variances,
                                         std::size_t block_count, float decay, float rate) {
  // `epsilon` keeps decaying moments from becoming subnormal, which is slow.
  constexpr float epsilon = 1e-30F;
  for (std::size_t block = 0; block < block_count; ++block) {
    for (std::size_t i = 0; i < lane_count; ++i) {
      const float gradient = gradients[block][i] + decay * weights[block][i];
      const float mean = means[block][i] = 0.9F * means[block][i] + 0.1F * gradient + epsilon;
      const float variance = variances[block][i] =
          0.999F * variances[block][i] + 0.001F * gradient * gradient + epsilon;
      weights[block][i] -= rate * mean / (std::sqrt(variance) + 1e-8F);
      gradients[block][i] = 0;
    }
  }
}

/// Uses Glorot uniform initialization.
Network make_random_network(std::size_t column_count, std::size_t unit_count,
                            stats::Random& random) {
  Network network{column_count, (unit_count + lane_count - 1) / lane_count};
  for (std::size_t row = 0; row < network.get_output_bias_index(); ++row) {
    const double bound = std::sqrt(
        6.0 / (unit_count + (row == network.get_output_weight_index() ? 1 : column_count)));
    for (std::size_t unit = 0; unit < unit_count; ++unit) {
      network.get_row(row)[unit / lane_count][unit % lane_count] =
          bound * (2 * random.draw_uniform() - 1);
    }
  }
  return network;
}

}  // namespace

Model fit_perceptron(const Dataset& data, const PerceptronOptions& options, std::uint64_t seed) {
  stats::Random random(seed);
  auto network =
      make_random_network(data.rows.get_column_count(), options.hidden_unit_count, random);
  Network gradient{network.column_count, network.block_count};
  auto means = gradient;
  auto variances = gradient;
  std::vector<Lanes> hidden(network.block_count);
  std::vector<std::uint32_t> order(data.size());
  std::iota(order.begin(), order.end(), 0);
  PlateauDetector plateau(1e-4, 11);
  double step_count = 0;
  for (std::size_t epoch = 0; epoch < options.max_epochs; ++epoch) {
    random.shuffle_items(order);
    double total = 0;
    for (std::size_t start = 0; start < order.size(); start += batch_size) {
      const auto size = std::min(batch_size, order.size() - start);
      for (const auto index : std::span(order).subspan(start, size)) {
        const auto row = data.rows.get_row(index);
        const double weight = data.targets.weights[index];
        const auto [loss, slope] =
            compute_loss(Loss::logistic, run_forward_pass(network, row, hidden.data()),
                         data.targets.labels[index]);
        total += weight * loss;
        run_backward_pass(network, row, hidden.data(), weight * slope / size, gradient);
      }
      ++step_count;
      const double rate = options.learning_rate * std::sqrt(1 - std::pow(0.999, step_count)) /
                          (1 - std::pow(0.9, step_count));
      for (std::size_t row = 0; row <= network.get_output_bias_index(); ++row) {
        const bool is_bias =
            row == network.get_hidden_bias_index() || row == network.get_output_bias_index();
        apply_adam_step(network.get_row(row), gradient.get_row(row), means.get_row(row),
                        variances.get_row(row), network.block_count,
                        is_bias ? 0 : options.alpha / size, rate);
      }
    }
    if (plateau.update_and_check(total / data.size())) break;
  }
  return make_row_scorer([network = std::move(network)](std::span<const Entry> row) {
    thread_local std::vector<Lanes> states;
    states.resize(network.block_count);
    return run_forward_pass(network, row, states.data());
  });
}

}  // namespace vulnlore::learners
