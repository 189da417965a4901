#include "ml/stats/descriptive.hpp"

#include <cmath>
#include <numeric>

namespace vulnlore::stats {
namespace {

std::optional<double> compute_ratio(double numerator, std::size_t denominator) {
  if (denominator == 0) return std::nullopt;
  return numerator / denominator;
}

}  // namespace

std::optional<double> Counts::compute_precision() const {
  return compute_ratio(correct, predicted);
}
std::optional<double> Counts::compute_recall() const { return compute_ratio(correct, actual); }
std::optional<double> Counts::compute_f1() const {
  return compute_ratio(2.0 * correct, predicted + actual);
}

std::optional<double> compute_mean(std::span<const double> values) {
  return compute_ratio(std::accumulate(values.begin(), values.end(), 0.0), values.size());
}

std::optional<double> compute_standard_deviation(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const double mean_value = *compute_mean(values);
  double squared_error_sum = 0;
  for (const double value : values)
    squared_error_sum += (value - mean_value) * (value - mean_value);
  return std::sqrt(squared_error_sum / (values.size() - 1));
}

}  // namespace vulnlore::stats
