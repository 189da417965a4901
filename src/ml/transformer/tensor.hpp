#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace vulnlore::transformer {

enum class ElementType { f32, f16, bf16, i8, other };
using Shape = std::vector<std::int64_t>;

/// An immutable row-major tensor. Copies share the data.
struct Tensor {
  ElementType type = ElementType::f32;
  Shape shape;
  std::span<const std::byte> bytes;
  /// Keeps `bytes` alive: the contents of a weight file, or a vector.
  std::shared_ptr<const void> owner;

  template <class T>
  [[nodiscard]] std::span<const T> get_values() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

using TensorMap = std::map<std::string, Tensor>;

template <class T>
Tensor make_tensor(ElementType type, Shape shape, std::vector<T> values) {
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  return {type, std::move(shape), std::as_bytes(std::span(*owner)), owner};
}

/// Returns the size of one element of `type` in bytes; 0 for `ElementType::other`.
std::size_t get_element_size(ElementType type);
/// Returns the product of `shape`. Throws if a dimension is negative or the product exceeds 2^40.
std::size_t count_elements(const Shape& shape);

/// An int8 matrix with one scale per row.
struct QuantizedMatrix {
  Tensor values;
  Tensor scales;
};

/// Quantizes an fp32 matrix to integers in [-limit, limit].
QuantizedMatrix quantize_matrix(const Tensor& matrix, int limit = 127);
Tensor dequantize_matrix(const QuantizedMatrix& matrix);
/// `tensor` may have any floating-point type.
Tensor convert_to_f32(const Tensor& tensor);
/// Concatenates `parts` along the first dimension. All parts must have the same type and width.
Tensor stack_rows(std::span<const Tensor> parts);

}  // namespace vulnlore::transformer
