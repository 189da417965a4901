#include "ml/transformer/kernels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vulnlore::transformer {

/// The minimum value range of a row, which prevents a zero scale for a constant row.
constexpr float min_range = 1e-12F;

VULNLORE_VECTORISED AffineQuantization quantize_affine(std::span<const float> row,
                                                       std::uint8_t* bytes) {
  float low = row[0];
  float high = row[0];
  for (const float value : row) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const float step = std::max(high - low, min_range) / 255;
  const float inverse = 1 / step;
  for (const float value : row) *bytes++ = static_cast<int>(std::rint((value - low) * inverse));
  return {low, step};
}

VULNLORE_VECTORISED float quantize_symmetric(std::span<const float> row, int limit,
                                             std::int8_t* quantized_values) {
  float maximum = min_range;
  for (const float value : row) maximum = std::max(maximum, std::abs(value));
  const float inverse = limit / maximum;
  for (const float value : row) *quantized_values++ = static_cast<int>(std::rint(value * inverse));
  return maximum / limit;
}

VULNLORE_VECTORISED int sum_int8(std::span<const std::int8_t> quantized_values) {
  int total = 0;
  for (const auto step : quantized_values) total += step;
  return total;
}

VULNLORE_VECTORISED bool are_all_finite(std::span<const std::uint32_t> bits) {
  constexpr std::uint32_t exponent = 0x7f800000;
  std::uint32_t maximum = 0;
  for (const auto value : bits) maximum = std::max(maximum, value & exponent);
  return maximum != exponent;
}

VULNLORE_VECTORISED float compute_dot_product(std::span<const float> left, const float* right) {
  float total = 0;
  for (const float value : left) total += value * *right++;
  return total;
}

VULNLORE_VECTORISED void add_vector(std::span<const float> row, float* total) {
  for (const float value : row) *total++ += value;
}

VULNLORE_VECTORISED void add_scaled_vector(std::span<const std::int8_t> quantized_values,
                                           float scale, float* total) {
  for (const auto step : quantized_values) *total++ += step * scale;
}

VULNLORE_VECTORISED void dequantize_products(std::span<float> row, AffineQuantization input,
                                             const float* scales, const float* sums,
                                             const float* bias) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] = row[i] * input.step * scales[i] + input.low * sums[i] + bias[i];
  }
}

VULNLORE_VECTORISED void apply_gelu(std::span<float> row) {
  for (float& value : row) {
    // Abramowitz and Stegun 7.1.28: erfc(x) = 1 / p(x)^16, with an error below 3e-7.
    const float size = std::min(std::abs(value), 8.0F);
    const float x = size / std::numbers::sqrt2_v<float>;
    float p = 0.0000430638F;
    for (const float term :
         {0.0002765672F, 0.0001520143F, 0.0092705272F, 0.0422820123F, 0.0705230784F, 1.0F}) {
      p = p * x + term;
    }
    for (int squarings = 0; squarings < 4; ++squarings) p *= p;
    value = std::max(value, 0.0F) - 0.5F * size / p;
  }
}

VULNLORE_VECTORISED void apply_layer_norm(std::span<float> row, const float* weight,
                                          const float* bias, float epsilon) {
  float total = 0;
  for (const float value : row) total += value;
  const float mean = total / row.size();
  float squares = 0;
  for (const float value : row) squares += (value - mean) * (value - mean);
  const float inverse = 1 / std::sqrt(squares / row.size() + epsilon);
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] = (row[i] - mean) * inverse * weight[i] + bias[i];
  }
}

}  // namespace vulnlore::transformer
