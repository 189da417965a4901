#include "ml/stats/bootstrap.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::stats {
namespace {

double compute_quantile(std::span<const double> sorted, double fraction) {
  const double position = fraction * (sorted.size() - 1);
  const std::size_t lower_index = position;
  return std::lerp(sorted[lower_index], sorted[std::min(lower_index + 1, sorted.size() - 1)],
                   position - lower_index);
}

}  // namespace

std::vector<Estimate> compute_bootstrap_intervals(const Statistics& statistics,
                                                  std::size_t unit_count,
                                                  std::size_t resample_count, std::uint64_t seed) {
  std::vector<std::vector<std::optional<double>>> resample_values(resample_count);
  run_in_parallel(resample_count, [&](std::size_t index) {
    Random random(seed, index);
    std::vector<std::uint16_t> weights(unit_count);
    for (std::size_t i = 0; i < unit_count; ++i) ++weights[random.draw_index(unit_count)];
    resample_values[index] = statistics(weights);
  });
  std::vector<Estimate> estimates;
  for (const auto value : statistics({})) {
    std::vector<double> values;
    for (const auto& resample : resample_values) {
      if (const auto resample_value = resample[estimates.size()]) values.push_back(*resample_value);
    }
    auto& estimate = estimates.emplace_back(value);
    if (!value || values.empty() || values.size() * 10 < resample_count * 9) continue;
    std::ranges::sort(values);
    estimate.low = compute_quantile(values, 0.025);
    estimate.high = compute_quantile(values, 0.975);
  }
  return estimates;
}

}  // namespace vulnlore::stats
