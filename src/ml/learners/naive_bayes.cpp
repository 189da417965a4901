#include "ml/learners/naive_bayes.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/error.hpp"

namespace vulnlore::learners {
namespace {

template <class T>
using ByClass = std::array<T, 2>;

ByClass<double> sum_class_weights(const Targets& targets) {
  ByClass<double> totals{};
  for (std::size_t row = 0; row < targets.labels.size(); ++row) {
    totals[targets.labels[row] != 0 ? 1 : 0] += targets.weights[row];
  }
  return totals;
}

/// Returns, per class and column, `alpha` plus the weighted sum of `transform(value)`.
ByClass<std::vector<double>> sum_columns_by_class(const Dataset& data, double alpha,
                                                  auto transform) {
  ByClass<std::vector<double>> sums;
  sums.fill(std::vector<double>(data.rows.get_column_count(), alpha));
  for (std::size_t row = 0; row < data.size(); ++row) {
    auto& class_sums = sums[data.is_positive(row) ? 1 : 0];
    const double weight = data.targets.weights[row];
    for (const auto& [column, value] : data.rows.get_row(row))
      class_sums[column] += weight * transform(value);
  }
  return sums;
}

}  // namespace

double compute_prior_log_odds(const Targets& targets) {
  const auto totals = sum_class_weights(targets);
  return std::log(totals[1] / totals[0]);
}

Model fit_gaussian_bayes(const Dataset& data, double smoothing, double fallback_deviation) {
  double max_variance = 0;
  for (const double variance : compute_column_moments(data.rows, data.targets.weights).variances) {
    max_variance = std::max(max_variance, variance);
  }
  // The log odds are quadratic in each column, so zero entries fold into the bias.
  struct Parabola {
    double linear = 0;
    double quadratic = 0;
  };
  std::vector<Parabola> parabolas(data.rows.get_column_count());
  double bias = compute_prior_log_odds(data.targets);
  for (const double sign : {-1, 1}) {
    const auto [means, variances] =
        compute_column_moments(data.rows, get_class_weights(data.targets, sign > 0));
    for (std::size_t column = 0; column < means.size(); ++column) {
      double variance = variances[column] + smoothing * max_variance;
      if (variance == 0) variance = fallback_deviation * fallback_deviation;
      bias -= sign * (std::log(variance) + means[column] * means[column] / variance) / 2;
      parabolas[column].linear += sign * means[column] / variance;
      parabolas[column].quadratic -= sign / variance / 2;
    }
  }
  return make_row_scorer([bias, parabolas = std::move(parabolas)](std::span<const Entry> row) {
    double sum = bias;
    for (const auto& [column, value] : row) {
      sum += (parabolas[column].linear + parabolas[column].quadratic * value) * value;
    }
    return sum;
  });
}

Model fit_bernoulli_bayes(const Dataset& data, double alpha) {
  const auto totals = sum_class_weights(data.targets);
  const auto counts =
      sum_columns_by_class(data, alpha, [](float value) { return value > 0 ? 1 : 0; });
  std::vector<double> presence_weights;
  double bias = compute_prior_log_odds(data.targets);
  for (std::size_t column = 0; column < data.rows.get_column_count(); ++column) {
    const double negative = counts[0][column] / (totals[0] + 2 * alpha);
    const double positive = counts[1][column] / (totals[1] + 2 * alpha);
    const double absence = std::log((1 - positive) / (1 - negative));
    bias += absence;
    presence_weights.push_back(std::log(positive / negative) - absence);
  }
  return make_row_scorer(
      [bias, presence_weights = std::move(presence_weights)](std::span<const Entry> row) {
        double sum = bias;
        for (const auto& [column, value] : row) sum += value > 0 ? presence_weights[column] : 0;
        return sum;
      });
}

Model fit_multinomial_bayes(const Dataset& data, double alpha) {
  const auto counts = sum_columns_by_class(data, alpha, [](float value) {
    if (value < 0)
      throw Error("multinomial naive Bayes requires non-negative values, got " +
                  std::to_string(value));
    return value;
  });
  const double total_ratio = std::reduce(counts[0].begin(), counts[0].end()) /
                             std::reduce(counts[1].begin(), counts[1].end());
  LinearModel model{.bias = static_cast<float>(compute_prior_log_odds(data.targets))};
  for (std::size_t column = 0; column < data.rows.get_column_count(); ++column) {
    model.weights.push_back(std::log(total_ratio * counts[1][column] / counts[0][column]));
  }
  return model;
}

}  // namespace vulnlore::learners
