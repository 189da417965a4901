#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "ml/transformer/attention.hpp"

namespace vulnlore::transformer {

/// Calls `process_head` for each head of each sequence, with the sequence's first row. Uses
/// libtorch's OpenMP threads, which would otherwise busy-wait alongside our thread pool.
void for_each_head(std::span<const std::int64_t> lengths, std::size_t width, std::size_t head_count,
                   const std::function<void(std::size_t row, AttentionHead head)>& process_head);

}  // namespace vulnlore::transformer
