#include "advisory/locate/training.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "ml/learners/lbfgs.hpp"
#include "ml/learners/logistic.hpp"

namespace vulnlore::locate {
namespace {

constexpr std::size_t fold_count = 5;
constexpr std::size_t top_count = 10;
constexpr double l2_penalty = 0.1;
/// Prior probabilities that the clone is missing the fix, and that the advisory is another
/// project's.
constexpr double absent_prior = 0.05;
constexpr double foreign_prior = 0.05;

struct WeightedExample {
  const LocatorExample& example;
  double weight;
};

std::vector<WeightedExample> weight_examples(std::span<const LocatorExample> examples) {
  std::map<std::pair<std::size_t, bool>, double> counts;
  for (const auto& example : examples) ++counts[{example.project, example.fix_count > 0}];
  std::vector<WeightedExample> all;
  for (const auto& example : examples) {
    // The square root interpolates between equal weight per advisory and equal weight per project.
    const double project = std::sqrt(counts[{example.project, true}]);
    const double fraction = example.fix_count > 0 ? 1 : foreign_prior;
    all.push_back({example, fraction * project / counts[{example.project, example.fix_count > 0}]});
  }
  return all;
}

/// Returns each row's odds, scaled so that the maximum is 1.
std::vector<double> compute_odds(const LocatorExample& example, std::span<const float> weights) {
  std::vector<double> odds(example.row_weights.size());
  for (std::size_t row = 0; row < odds.size(); ++row) {
    odds[row] = compute_score(example.rows.get_row(row), weights);
  }
  constexpr double min_exponent = -300;
  const double top = std::ranges::max(odds);
  for (auto& value : odds) value = std::exp(std::max(value - top, min_exponent));
  return odds;
}

/// Returns the negative log-likelihood of the fixes among all rows, and of the "absent" row among
/// the other rows. Adds its gradient to `gradient`.
double add_loss(const WeightedExample& weighted, std::span<const float> weights,
                std::span<double> gradient) {
  const auto& example = weighted.example;
  auto odds = compute_odds(example, weights);
  std::ranges::transform(odds, example.row_weights, odds.begin(), std::multiplies());
  std::vector<double> slopes(odds.size());
  const auto accumulate_log_sum = [&](std::size_t first, std::size_t end, double factor) {
    const double sum = std::reduce(&odds[first], odds.data() + end);
    for (auto row = first; row < end; ++row) slopes[row] += factor * odds[row] / sum;
    return factor * std::log(sum);
  };
  const auto fix_count = example.fix_count;
  const double absent = weighted.weight * (fix_count > 0 ? absent_prior : 1);
  double loss = accumulate_log_sum(fix_count, odds.size(), absent) +
                accumulate_log_sum(fix_count, fix_count + 1, -absent);
  if (fix_count > 0)
    loss += accumulate_log_sum(0, odds.size(), weighted.weight) +
            accumulate_log_sum(0, fix_count, -weighted.weight);
  for (std::size_t row = 0; row < slopes.size(); ++row) {
    const auto values = example.rows.get_row(row);
    for (std::size_t i = 0; i < values.size(); ++i) gradient[i] += slopes[row] * values[i];
  }
  return loss;
}

std::vector<float> fit_weights(std::span<const WeightedExample> all, std::size_t held_out_fold) {
  const auto compute_objective = [&](std::span<const double> point, std::span<double> gradient) {
    const std::vector<float> weights(point.begin(), point.end());
    double loss = 0;
    for (std::size_t i = 0; i < point.size(); ++i) {
      loss += l2_penalty * point[i] * point[i] / 2;
      gradient[i] = l2_penalty * point[i];
    }
    for (const auto& weighted : all) {
      if (weighted.example.project % fold_count != held_out_fold)
        loss += add_loss(weighted, weights, gradient);
    }
    return loss;
  };
  const auto best = learners::minimize_objective(
      compute_objective, std::vector<double>(get_signal_names().size()), {150});
  return {best.begin(), best.end()};
}

/// Accumulates out-of-fold predictions for calibration and rank metrics.
class Validation {
 public:
  void add_example(const WeightedExample& weighted, std::span<const float> weights) {
    const auto& example = weighted.example;
    const auto odds = compute_odds(example, weights);
    const double total =
        std::inner_product(odds.begin(), odds.end(), example.row_weights.begin(), 0.0);
    std::vector<std::size_t> order(odds.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase(order, example.fix_count);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t row) { return odds[row]; });
    double rank_offset = 0;
    double rank = INFINITY;
    for (const auto row : std::span(order).first(std::min(order.size(), top_count))) {
      const bool is_fix = row < example.fix_count;
      logits_.push_back(static_cast<float>(compute_log_odds(odds[row] / total)));
      targets_.add_target(is_fix, weighted.weight);
      if (is_fix) rank = std::min(rank, rank_offset);
      rank_offset += example.row_weights[row];
    }
    if (example.fix_count > 0) ranks_[example.project].push_back(rank);
  }

  void write_results(TrainedLocator& trained) const {
    const auto calibration = learners::fit_platt_scaling(logits_, targets_, {.l2 = l2_penalty});
    trained.weights.slope = calibration.slope;
    trained.weights.offset = calibration.offset;
    trained.project_count = ranks_.size();
    for (const auto& [project, ranks] : ranks_) {
      trained.advisory_count += ranks.size();
      for (const double rank : ranks) {
        const double fraction = 1.0 / ranks.size() / ranks_.size();
        trained.top_one_rate += rank < 1 ? fraction : 0;
        trained.top_ten_rate += rank < top_count ? fraction : 0;
      }
    }
  }

 private:
  std::vector<float> logits_;
  learners::Targets targets_;
  std::map<std::size_t, std::vector<double>> ranks_;
};

}  // namespace

TrainedLocator train_locator(std::span<const LocatorExample> examples) {
  std::set<std::size_t> projects;
  for (const auto& example : examples) {
    if (example.fix_count > 0) projects.insert(example.project);
  }
  if (projects.size() < fold_count) {
    throw Error(
        fmt::format("training needs fixes on the branches or tags of {} projects, and "
                    "there are {}",
                    fold_count, projects.size()));
  }
  const auto all = weight_examples(examples);
  std::vector<std::vector<float>> fitted(fold_count + 1);
  run_in_parallel(fitted.size(), [&](std::size_t fold) { fitted[fold] = fit_weights(all, fold); });
  Validation validation;
  for (const auto& weighted : all)
    validation.add_example(weighted, fitted[weighted.example.project % fold_count]);
  TrainedLocator trained{.weights = {fitted.back()}};
  validation.write_results(trained);
  return trained;
}

}  // namespace vulnlore::locate
