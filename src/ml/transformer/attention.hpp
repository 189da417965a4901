#pragma once

// Attention of one head within one sequence. The matrices are so small that the overhead of a BLAS
// call exceeds the cost of the product, so both back ends use this implementation.

#include <cstddef>

namespace vulnlore::transformer {

struct AttentionHead {
  std::size_t token_count = 0;
  /// The sum of `head_size` over all heads.
  std::size_t hidden_size = 0;
  std::size_t head_size = 0;
  std::size_t head_index = 0;
};

/// Each row of `projected` is a token's query, key and value. Writes the columns of `head` in
/// `context`.
void compute_attention(const float* projected, AttentionHead head, float* context);

/// Writes the columns of `head` in `projected_gradient`.
void compute_attention_gradient(const float* projected, const float* context_gradient,
                                AttentionHead head, float* projected_gradient);

}  // namespace vulnlore::transformer
