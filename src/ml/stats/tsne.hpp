#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vulnlore::stats {

/// Exact t-SNE (van der Maaten and Hinton, 2008) of the row-major matrix `rows`. The cost is
/// quadratic in the row count, which suits up to a few thousand rows.
std::vector<std::array<double, 2>> compute_tsne(std::span<const float> rows,
                                                std::size_t dimension_count, std::uint64_t seed);

}  // namespace vulnlore::stats
