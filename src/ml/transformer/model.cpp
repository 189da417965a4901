#include "ml/transformer/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "ml/stats/random.hpp"
#include "ml/transformer/kernels.hpp"
#include "ml/transformer/network.hpp"

namespace vulnlore::transformer {
namespace {

/// A `Parts` implementation that only records tensor shapes.
struct ShapeCollector {
  struct Placeholder {};
  using Table = Placeholder;
  using Linear = Placeholder;
  using Norm = Placeholder;

  Placeholder make_table(const ParameterSpec& spec) {
    shapes[spec.names.front() + ".weight"] = {spec.output_size, spec.input_size};
    return {};
  }
  Placeholder make_linear(const ParameterSpec& spec) {
    for (const auto& name : spec.names) {
      shapes[name + ".weight"] = {spec.output_size, spec.input_size};
      shapes[name + ".bias"] = {spec.output_size};
    }
    return {};
  }
  Placeholder make_norm(const ParameterSpec& spec) {
    for (const auto* part : {".weight", ".bias"}) {
      shapes[spec.names.front() + part] = {spec.output_size};
    }
    return {};
  }

  std::map<std::string, Shape> shapes;
};

}  // namespace

std::map<std::string, Shape> compute_expected_shapes(const TransformerConfig& config) {
  ShapeCollector collector;
  const Network network(config, collector);
  if (!config.labels.empty()) collector.make_linear(make_classifier_spec(config));
  if (config.classifies_sequences) collector.make_linear(make_pooler_spec(config));
  return collector.shapes;
}

Tensor TransformerModel::get_f32_tensor(const std::string& name) const {
  const auto& stored = tensors.at(name);
  auto tensor = stored.type == ElementType::i8 ? dequantize_matrix(get_quantized_tensor(name))
                                               : convert_to_f32(stored);
  if (!are_all_finite(tensor.get_values<std::uint32_t>())) {
    throw Error(fmt::format("model tensor {} contains non-finite values", name));
  }
  return tensor;
}

QuantizedMatrix TransformerModel::get_quantized_tensor(const std::string& name) const {
  const auto& stored = tensors.at(name);
  if (stored.type == ElementType::i8) return {stored, get_f32_tensor(name + "_scale")};
  return quantize_matrix(get_f32_tensor(name));
}

TransformerModel attach_classifier(TransformerModel model, std::vector<std::string> labels,
                                   std::uint64_t seed) {
  // The standard deviation with which `transformers` initializes a classifier.
  constexpr double initializer_range = 0.02;
  if (std::exchange(model.config.classifies_sequences, false)) model.config.labels.clear();
  const auto& existing_labels = model.config.labels;
  const auto width = model.config.hidden_size;
  stats::Random random(seed);
  std::vector<float> weights;
  std::vector<float> biases;
  for (const auto& label : labels) {
    const auto row = std::ranges::find(existing_labels, label) - existing_labels.begin();
    if (row == std::ssize(existing_labels)) {
      std::generate_n(std::back_inserter(weights), width,
                      [&] { return initializer_range * random.draw_normal(); });
      biases.push_back(0);
    } else {
      const auto old_weights = model.get_f32_tensor("classifier.weight");
      std::ranges::copy(old_weights.get_values<float>().subspan(row * width, width),
                        std::back_inserter(weights));
      biases.push_back(model.get_f32_tensor("classifier.bias").get_values<float>()[row]);
    }
  }
  const auto count = std::ssize(labels);
  model.tensors["classifier.weight"] =
      make_tensor(ElementType::f32, {count, width}, std::move(weights));
  model.tensors["classifier.bias"] = make_tensor(ElementType::f32, {count}, std::move(biases));
  model.config.labels = std::move(labels);
  return model;
}

}  // namespace vulnlore::transformer
