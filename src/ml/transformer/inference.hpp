#pragma once

// The parameter types and operations of `Network` for inference.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ml/transformer/aligned_buffer.hpp"
#include "ml/transformer/encoder.hpp"
#include "ml/transformer/kernels.hpp"
#include "ml/transformer/matmul.hpp"
#include "ml/transformer/network.hpp"

namespace vulnlore::transformer {

class InferenceParts {
 public:
  struct Table {
    /// The embedding matrix in fp32, or int8 with `scales`; unpacked, since few rows are read.
    Tensor rows;
    Tensor scales;
  };
  struct Norm {
    Tensor weight;
    Tensor bias;
  };
  struct LinearLayer {
    std::optional<PackedWeights> weights;
    Tensor bias;
    /// For int8: the scale and the weight sum of each output.
    Tensor scales;
    std::vector<float> sums;
  };
  using Linear = std::shared_ptr<const LinearLayer>;

  InferenceParts(const TransformerModel& model, Precision precision)
      : model_(model), precision_(precision) {}

  [[nodiscard]] Table make_table(const ParameterSpec& spec) const;
  [[nodiscard]] Norm make_norm(const ParameterSpec& spec) const;
  /// The result is usable only after `pack_pending_layers`, which packs all layers in parallel.
  Linear make_linear(const ParameterSpec& spec);
  void pack_pending_layers();

 private:
  [[nodiscard]] LinearLayer pack_layer(const ParameterSpec& spec) const;

  const TransformerModel& model_;
  Precision precision_;
  std::vector<std::pair<ParameterSpec, std::shared_ptr<LinearLayer>>> pending_;
};

/// A `row_count` x `width` matrix with one row per token.
struct HiddenStates {
  std::size_t row_count = 0;
  std::size_t width = 0;
  AlignedBuffer<float> values;
  /// The rows of `values` quantized to uint8; null unless the precision is int8.
  AlignedBuffer<std::uint8_t> bytes;
  std::vector<AffineQuantization> affines;

  [[nodiscard]] std::span<float> get_row(std::size_t index) const {
    return {values.get() + index * width, width};
  }
};

class InferenceOps {
 public:
  using Parts = InferenceParts;

  /// A matrix product before scales and bias are applied. The next operation applies them row by
  /// row.
  struct Product {
    HiddenStates states;
    const Parts::LinearLayer* layer;
  };

  InferenceOps(const TransformerConfig& config, Precision precision, const TokenBatch& batch)
      : config_(config), quantizes_(precision == Precision::int8), batch_(batch) {}

  [[nodiscard]] HiddenStates embed_tokens(const Parts::Table& words, const Parts::Table& positions,
                                          const Parts::Table& types, const Parts::Norm& norm) const;
  [[nodiscard]] Product apply_linear(const HiddenStates& input, const Parts::Linear& layer) const;
  [[nodiscard]] HiddenStates finalize_product(Product product) const;
  [[nodiscard]] HiddenStates apply_gelu(Product product) const;
  [[nodiscard]] HiddenStates add_and_normalize(Product product, const HiddenStates& residual,
                                               const Parts::Norm& norm) const;
  [[nodiscard]] HiddenStates apply_attention(const Product& product) const;
  [[nodiscard]] HiddenStates select_outputs(const HiddenStates& states) const;

 private:
  using RowCallback = std::function<void(std::size_t index, std::span<float> row)>;

  [[nodiscard]] HiddenStates allocate_states(std::size_t count, std::size_t width) const;
  /// Calls `process_row` on each row, then quantizes the row if the precision is int8.
  [[nodiscard]] HiddenStates transform_rows(HiddenStates states,
                                            const RowCallback& process_row) const;
  [[nodiscard]] HiddenStates transform_rows(Product product, const RowCallback& process_row) const;
  void apply_scale_and_bias(const Parts::LinearLayer& layer,
                            std::span<const AffineQuantization> inputs, std::size_t index,
                            std::span<float> row) const;
  void apply_norm(const Parts::Norm& norm, std::span<float> row) const;

  const TransformerConfig& config_;
  bool quantizes_;
  const TokenBatch& batch_;
};

}  // namespace vulnlore::transformer
