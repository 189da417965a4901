#pragma once

// Element-wise kernels between matrix products. Each processes one row, so that the row stays in
// the L1 cache.

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/vectorized.hpp"

namespace vulnlore::transformer {

/// Byte `b` represents the value `low + b * step`.
struct AffineQuantization {
  float low = 0;
  float step = 1;
};

AffineQuantization quantize_affine(std::span<const float> row, std::uint8_t* bytes);
/// Writes `row` to `quantized_values` as integers in [-limit, limit], and returns the scale.
float quantize_symmetric(std::span<const float> row, int limit, std::int8_t* quantized_values);
int sum_int8(std::span<const std::int8_t> quantized_values);
/// `bits` are the bit patterns of fp32 values.
bool are_all_finite(std::span<const std::uint32_t> bits);
float compute_dot_product(std::span<const float> left, const float* right);

void add_vector(std::span<const float> row, float* total);
void add_scaled_vector(std::span<const std::int8_t> quantized_values, float scale, float* total);

/// Converts the integer products in `row` to real values. `sums` has the weight sum of each output.
void dequantize_products(std::span<float> row, AffineQuantization input, const float* scales,
                         const float* sums, const float* bias);

void apply_gelu(std::span<float> row);
void apply_layer_norm(std::span<float> row, const float* weight, const float* bias, float epsilon);

}  // namespace vulnlore::transformer
