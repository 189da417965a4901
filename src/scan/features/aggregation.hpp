#pragma once

// Ranks and smoothed means of per-function values.

#include <span>
#include <vector>

#include "scan/features/features.hpp"

namespace vulnlore::features {

using Values = std::vector<float>;

Values get_column(std::span<const Signals> rows, Signal signal);
void set_column(std::span<Signals> rows, Signal signal, const Values& values);

/// For each element, the fraction of `values` that is strictly lower.
Values compute_percentile_ranks(const Values& values);

/// The mean of `values` over each function's file, shrunk toward the global mean.
Values compute_file_means(const Features& features, const Values& values);

/// The mean of `values` over each function's directory, shrunk toward the global mean.
Values compute_directory_means(const Features& features, const Values& values);

/// The mean of `values` over each function's callers and callees, shrunk toward the global mean.
Values compute_neighbor_means(const Features& features, const Values& values);

}  // namespace vulnlore::features
