#include "ml/transformer/tensor.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/error.hpp"
#include "ml/transformer/kernels.hpp"

namespace vulnlore::transformer {
namespace {

float decode_bf16(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }
float decode_f16(std::uint16_t bits) { return static_cast<float>(std::bit_cast<_Float16>(bits)); }

}  // namespace

std::size_t get_element_size(ElementType type) {
  switch (type) {
    case ElementType::f32:
      return 4;
    case ElementType::f16:
    case ElementType::bf16:
      return 2;
    case ElementType::i8:
      return 1;
    case ElementType::other:
      break;
  }
  return 0;
}

std::size_t count_elements(const Shape& shape) {
  constexpr std::int64_t max_count = std::int64_t{1} << 40;
  std::int64_t count = 1;
  for (const auto size : shape) {
    if (size < 0 || __builtin_mul_overflow(count, size, &count) || count > max_count) {
      throw Error("invalid tensor shape: a negative dimension or more than 2^40 elements");
    }
  }
  return count;
}

QuantizedMatrix quantize_matrix(const Tensor& matrix, int limit) {
  const auto rows = matrix.shape.at(0);
  const auto width = matrix.shape.at(1);
  std::vector<std::int8_t> quantized_values(rows * width);
  std::vector<float> scales(rows);
  for (std::int64_t row = 0; row < rows; ++row) {
    scales[row] = quantize_symmetric(matrix.get_values<float>().subspan(row * width, width), limit,
                                     &quantized_values[row * width]);
  }
  return {make_tensor(ElementType::i8, matrix.shape, std::move(quantized_values)),
          make_tensor(ElementType::f32, {rows}, std::move(scales))};
}

Tensor dequantize_matrix(const QuantizedMatrix& matrix) {
  const auto quantized_values = matrix.values.get_values<std::int8_t>();
  const auto width = matrix.values.shape.at(1);
  std::vector<float> values(quantized_values.size());
  std::size_t offset = 0;
  for (const float scale : matrix.scales.get_values<float>()) {
    add_scaled_vector(quantized_values.subspan(offset, width), scale, &values[offset]);
    offset += width;
  }
  return make_tensor(ElementType::f32, matrix.values.shape, std::move(values));
}

Tensor convert_to_f32(const Tensor& tensor) {
  if (tensor.type == ElementType::f32) return tensor;
  const auto halves = tensor.get_values<std::uint16_t>();
  std::vector<float> values(halves.size());
  std::ranges::transform(halves, values.begin(),
                         tensor.type == ElementType::bf16 ? decode_bf16 : decode_f16);
  return make_tensor(ElementType::f32, tensor.shape, std::move(values));
}

Tensor stack_rows(std::span<const Tensor> parts) {
  if (parts.size() == 1) return parts.front();
  auto shape = parts.front().shape;
  shape.front() = 0;
  std::vector<std::byte> bytes;
  bytes.reserve(parts.size() * parts.front().bytes.size());
  for (const auto& part : parts) {
    shape.front() += part.shape.front();
    bytes.insert(bytes.end(), part.bytes.begin(), part.bytes.end());
  }
  return make_tensor(parts.front().type, std::move(shape), std::move(bytes));
}

}  // namespace vulnlore::transformer
