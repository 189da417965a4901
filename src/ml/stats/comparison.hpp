#pragma once

// Rank-based comparison of two independent samples.

#include <optional>
#include <span>
#include <string_view>

namespace vulnlore::stats {

/// Returns P(a > b) - P(a < b) over all pairs of values from `a` and `b`.
std::optional<double> compute_cliffs_delta(std::span<const double> a, std::span<const double> b);

/// Returns "negligible", "small", "medium" or "large", by the thresholds of Kitchenham et al.
/// (2017).
std::string_view classify_effect_size(double delta);

/// Returns the two-sided p-value of the Mann-Whitney U test. As in SciPy, it is exact if a sample
/// has at most eight values and there are no ties, and otherwise a normal approximation with tie
/// and continuity corrections.
std::optional<double> compute_mann_whitney_p(std::span<const double> a, std::span<const double> b);

}  // namespace vulnlore::stats
