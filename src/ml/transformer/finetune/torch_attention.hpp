#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

namespace vulnlore::transformer {

/// Computes fp32 self-attention within each sequence of `projected`. Uses no padding, mask or
/// dropout.
at::Tensor compute_torch_attention(const at::Tensor& projected,
                                   const std::vector<std::int64_t>& lengths,
                                   std::int64_t head_count);

}  // namespace vulnlore::transformer
