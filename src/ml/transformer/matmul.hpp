#pragma once

// Matrix products with oneDNN. Each product runs only on the calling thread.

#include <cstddef>
#include <memory>

#include "ml/transformer/tensor.hpp"

namespace vulnlore::transformer {

/// Row counts are multiples of `row_alignment`, so that few kernels must be JIT-compiled.
constexpr std::size_t row_alignment = 16;

/// Returns the maximum int8 weight that this CPU multiplies exactly. Without VNNI, pairs of
/// products are added in 16 bits, so weights are limited to 7 bits to prevent overflow.
int get_max_exact_weight();

/// An fp32 or int8 matrix of shape [outputs, inputs], in oneDNN's preferred layout for this CPU.
class PackedWeights {
 public:
  explicit PackedWeights(const Tensor& matrix);

  /// `input` contains floats, or unsigned bytes for int8 weights. `rows` must be a multiple of
  /// `row_alignment`.
  void multiply(const void* input, std::size_t rows, float* output) const;

 private:
  struct Packed;
  std::shared_ptr<const Packed> packed_;
};

}  // namespace vulnlore::transformer
