#include "ml/transformer/inference.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "ml/transformer/attention.hpp"

namespace vulnlore::transformer {
namespace {

void add_row(const InferenceParts::Table& embedding_table, std::size_t index,
             std::span<float> total) {
  const auto width = total.size();
  if (embedding_table.rows.type == ElementType::f32) {
    add_vector(embedding_table.rows.get_values<float>().subspan(index * width, width),
               total.data());
  } else {
    add_scaled_vector(embedding_table.rows.get_values<std::int8_t>().subspan(index * width, width),
                      embedding_table.scales.get_values<float>()[index], total.data());
  }
}

}  // namespace

InferenceParts::Table InferenceParts::make_table(const ParameterSpec& spec) const {
  const auto name = spec.names.front() + ".weight";
  if (model_.tensors.at(name).type != ElementType::i8)
    return {convert_to_f32(model_.tensors.at(name)), {}};
  auto [rows, scales] = model_.get_quantized_tensor(name);
  return {std::move(rows), std::move(scales)};
}

InferenceParts::Norm InferenceParts::make_norm(const ParameterSpec& spec) const {
  const auto& name = spec.names.front();
  return {model_.get_f32_tensor(name + ".weight"), model_.get_f32_tensor(name + ".bias")};
}

InferenceParts::Linear InferenceParts::make_linear(const ParameterSpec& spec) {
  return pending_.emplace_back(spec, std::make_shared<LinearLayer>()).second;
}

void InferenceParts::pack_pending_layers() {
  run_in_parallel(pending_.size(), [&](std::size_t index) {
    *pending_[index].second = pack_layer(pending_[index].first);
  });
}

InferenceParts::LinearLayer InferenceParts::pack_layer(const ParameterSpec& spec) const {
  std::vector<Tensor> weights;
  std::vector<Tensor> scales;
  std::vector<Tensor> biases;
  for (const auto& name : spec.names) {
    biases.push_back(model_.get_f32_tensor(name + ".bias"));
    if (precision_ == Precision::fp32) {
      weights.push_back(model_.get_f32_tensor(name + ".weight"));
      continue;
    }
    const auto limit = get_max_exact_weight();
    const auto quantized_weights =
        limit == 127 ? model_.get_quantized_tensor(name + ".weight")
                     : quantize_matrix(model_.get_f32_tensor(name + ".weight"), limit);
    weights.push_back(quantized_weights.values);
    scales.push_back(quantized_weights.scales);
  }
  const auto matrix = stack_rows(weights);
  LinearLayer layer{PackedWeights(matrix), stack_rows(biases)};
  if (precision_ == Precision::fp32) return layer;
  layer.scales = stack_rows(scales);
  for (const float scale : layer.scales.get_values<float>()) {
    const auto row = matrix.get_values<std::int8_t>().subspan(layer.sums.size() * spec.input_size);
    layer.sums.push_back(scale * sum_int8(row.first(spec.input_size)));
  }
  return layer;
}

HiddenStates InferenceOps::allocate_states(std::size_t count, std::size_t width) const {
  const auto size = round_up(count, row_alignment) * width;
  HiddenStates states{count, width, make_buffer<float>(size)};
  // Uninitialized padding rows could contain denormals, which are slow to multiply.
  if (!quantizes_) std::fill(states.values.get() + count * width, states.values.get() + size, 0.0F);
  return states;
}

HiddenStates InferenceOps::transform_rows(HiddenStates states,
                                          const RowCallback& process_row) const {
  if (quantizes_) {
    states.bytes =
        make_buffer<std::uint8_t>(round_up(states.row_count, row_alignment) * states.width);
    states.affines.resize(states.row_count);
  }
  for (std::size_t index = 0; index < states.row_count; ++index) {
    process_row(index, states.get_row(index));
    if (!quantizes_) continue;
    states.affines[index] =
        quantize_affine(states.get_row(index), states.bytes.get() + index * states.width);
  }
  return states;
}

HiddenStates InferenceOps::transform_rows(Product product, const RowCallback& process_row) const {
  const auto affines = product.states.affines;
  return transform_rows(std::move(product.states), [&](std::size_t index, std::span<float> row) {
    apply_scale_and_bias(*product.layer, affines, index, row);
    process_row(index, row);
  });
}

void InferenceOps::apply_scale_and_bias(const Parts::LinearLayer& layer,
                                        std::span<const AffineQuantization> inputs,
                                        std::size_t index, std::span<float> row) const {
  const auto bias = layer.bias.get_values<float>();
  if (quantizes_) {
    dequantize_products(row, inputs[index], layer.scales.get_values<float>().data(),
                        layer.sums.data(), bias.data());
  } else {
    add_vector(bias, row.data());
  }
}

void InferenceOps::apply_norm(const Parts::Norm& norm, std::span<float> row) const {
  apply_layer_norm(row, norm.weight.get_values<float>().data(),
                   norm.bias.get_values<float>().data(), config_.epsilon);
}

HiddenStates InferenceOps::embed_tokens(const Parts::Table& words, const Parts::Table& positions,
                                        const Parts::Table& types, const Parts::Norm& norm) const {
  return transform_rows(allocate_states(batch_.ids.size(), config_.embedding_size),
                        [&](std::size_t index, std::span<float> row) {
                          std::ranges::fill(row, 0.0F);
                          add_row(words, batch_.ids[index], row);
                          add_row(types, 0, row);
                          add_row(positions, batch_.positions[index], row);
                          apply_norm(norm, row);
                        });
}

InferenceOps::Product InferenceOps::apply_linear(const HiddenStates& input,
                                                 const Parts::Linear& layer) const {
  auto output = allocate_states(input.row_count, layer->bias.shape.front());
  output.affines = input.affines;
  const void* rows = quantizes_ ? static_cast<void*>(input.bytes.get()) : input.values.get();
  layer->weights->multiply(rows, round_up(input.row_count, row_alignment), output.values.get());
  return {std::move(output), layer.get()};
}

HiddenStates InferenceOps::finalize_product(Product product) const {
  return transform_rows(std::move(product), [](std::size_t, std::span<float>) {});
}

HiddenStates InferenceOps::apply_gelu(Product product) const {
  return transform_rows(std::move(product),
                        [](std::size_t, std::span<float> row) { transformer::apply_gelu(row); });
}

HiddenStates InferenceOps::add_and_normalize(Product product, const HiddenStates& residual,
                                             const Parts::Norm& norm) const {
  return transform_rows(std::move(product), [&](std::size_t index, std::span<float> row) {
    add_vector(residual.get_row(index), row.data());
    apply_norm(norm, row);
  });
}

HiddenStates InferenceOps::apply_attention(const Product& product) const {
  const auto& projected = product.states;
  const std::size_t head_count = config_.head_count;
  auto context = allocate_states(projected.row_count, config_.hidden_size);
  std::size_t start = 0;
  for (const std::size_t length : batch_.lengths) {
    for (auto index = start; index < start + length; ++index) {
      apply_scale_and_bias(*product.layer, projected.affines, index, projected.get_row(index));
    }
    for (std::size_t head = 0; head < head_count; ++head) {
      compute_attention(projected.get_row(start).data(),
                        {length, context.width, context.width / head_count, head},
                        context.get_row(start).data());
    }
    start += length;
  }
  return transform_rows(std::move(context), [](std::size_t, std::span<float>) {});
}

HiddenStates InferenceOps::select_outputs(const HiddenStates& states) const {
  return transform_rows(allocate_states(batch_.output_indexes.size(), states.width),
                        [&](std::size_t index, std::span<float> row) {
                          std::ranges::copy(states.get_row(batch_.output_indexes[index]),
                                            row.begin());
                        });
}

}  // namespace vulnlore::transformer
