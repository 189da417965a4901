#include "ml/stats/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

namespace vulnlore::stats {
namespace {

/// Returns P(U <= `u`), from the coefficients of the Gaussian binomial.
double compute_exact_tail(std::size_t smaller_size, std::size_t larger_size, std::size_t u) {
  std::vector<double> arrangement_counts(u + 1);
  arrangement_counts[0] = 1;
  double arrangement_total = 1;
  for (std::size_t i = 1; i <= smaller_size; ++i) {
    for (auto sum = u; sum >= larger_size + i; --sum)
      arrangement_counts[sum] -= arrangement_counts[sum - larger_size - i];
    for (auto sum = i; sum <= u; ++sum) arrangement_counts[sum] += arrangement_counts[sum - i];
    arrangement_total *= static_cast<double>(larger_size + i) / i;
  }
  return std::reduce(arrangement_counts.begin(), arrangement_counts.end()) / arrangement_total;
}

}  // namespace

std::optional<double> compute_cliffs_delta(std::span<const double> a, std::span<const double> b) {
  if (a.empty() || b.empty()) return std::nullopt;
  double dominance = 0;
  for (const double x : a) {
    for (const double y : b) dominance += static_cast<int>(x > y) - static_cast<int>(x < y);
  }
  return dominance / (a.size() * b.size());
}

std::string_view classify_effect_size(double delta) {
  if (std::abs(delta) >= 0.428) return "large";
  if (std::abs(delta) >= 0.276) return "medium";
  return std::abs(delta) >= 0.112 ? "small" : "negligible";
}

std::optional<double> compute_mann_whitney_p(std::span<const double> a, std::span<const double> b) {
  constexpr std::size_t max_exact_size = 8;
  const auto delta = compute_cliffs_delta(a, b);
  if (!delta) return std::nullopt;
  std::map<double, double> value_counts;
  for (const auto sample : {a, b}) {
    for (const double value : sample) ++value_counts[value];
  }
  const double pair_count = a.size() * b.size();
  const double count = a.size() + b.size();
  const double distance = std::abs(*delta) * pair_count / 2;
  const auto smaller_size = std::min(a.size(), b.size());
  if (smaller_size <= max_exact_size && value_counts.size() == count) {
    return std::min(2 * compute_exact_tail(smaller_size, count - smaller_size,
                                           std::lround(pair_count / 2 - distance)),
                    1.0);
  }
  if (value_counts.size() == 1) return 1;
  double tie_correction = 0;
  for (const auto& [value, tie_size] : value_counts)
    tie_correction += tie_size * tie_size * tie_size - tie_size;
  const double variance = pair_count / 12 * (count + 1 - tie_correction / (count * (count - 1)));
  return std::min(std::erfc((distance - 0.5) / std::sqrt(2 * variance)), 1.0);
}

}  // namespace vulnlore::stats
