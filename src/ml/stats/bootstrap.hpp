#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace vulnlore::stats {

struct Estimate {
  std::optional<double> value;
  /// The 95% confidence interval, or nullopt if `value` is undefined in over 10% of the resamples.
  std::optional<double> low;
  std::optional<double> high;
};

/// Computes several statistics from each unit's multiplicity. Empty `weights` mean 1 for each unit.
using Statistics =
    std::function<std::vector<std::optional<double>>(std::span<const std::uint16_t> weights)>;

/// Computes percentile intervals. Each resample draws `unit_count` units with replacement.
std::vector<Estimate> compute_bootstrap_intervals(const Statistics& statistics,
                                                  std::size_t unit_count,
                                                  std::size_t resample_count, std::uint64_t seed);

}  // namespace vulnlore::stats
