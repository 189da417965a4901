#pragma once

// Weight file formats. File contents are untrusted and never executed.

#include <filesystem>

#include "ml/transformer/tensor.hpp"

namespace vulnlore::transformer {

/// Reads `file` into a byte tensor. A file mapping would raise SIGBUS if another process truncated
/// `file`, and the weights would change if another process overwrote `file`.
Tensor read_weight_file(const std::filesystem::path& file);
/// Returns a tensor that starts `offset` bytes into `storage`. Throws if it exceeds `storage`.
Tensor make_tensor_view(const Tensor& storage, std::size_t offset, ElementType type, Shape shape);

TensorMap read_safetensors(const std::filesystem::path& file);
void write_safetensors(const std::filesystem::path& file, const TensorMap& tensors);

/// Reads a state dictionary written by `torch.save`, in the zip or the legacy format.
TensorMap read_pytorch(const std::filesystem::path& file);

}  // namespace vulnlore::transformer
