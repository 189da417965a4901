#pragma once

// The transformer architecture, shared by both back ends. Each supplies parameter types and
// operations: oneDNN for inference (inference.cpp) and libtorch for training (torch_trainer.cpp).

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ml/transformer/config.hpp"

namespace vulnlore::transformer {

/// The tensor names (NAME.weight, NAME.bias) and shape of one parameter group.
struct ParameterSpec {
  /// Multiple names denote linear layers with the same input, which are stacked into one layer.
  std::vector<std::string> names;
  std::int64_t output_size = 0;
  std::int64_t input_size = 0;
  /// The layer number: 0 for the embeddings, 1 for the first transformer layer.
  std::int64_t depth = 0;
};

inline ParameterSpec make_classifier_spec(const TransformerConfig& config) {
  const auto* name = config.classifies_sequences ? "classifier.out_proj" : "classifier";
  return {{name}, std::ssize(config.labels), config.hidden_size, config.layer_count + 1};
}

/// The dense layer that precedes a sequence classifier.
inline ParameterSpec make_pooler_spec(const TransformerConfig& config) {
  return {{"classifier.dense"}, config.hidden_size, config.hidden_size, config.layer_count + 1};
}

/// `Parts` creates a `Table`, a `Linear` or a `Norm` from a `ParameterSpec`.
template <class Parts>
struct Network {
  struct Layer {
    Parts::Linear query_key_value;
    Parts::Linear attention_output;
    Parts::Norm attention_norm;
    Parts::Linear ffn_up;
    Parts::Linear ffn_down;
    Parts::Norm output_norm;
  };

  Network(const TransformerConfig& config, Parts& parts)
      : words(parts.make_table(
            make_embedding_spec("word_embeddings", config.vocabulary_size, config))),
        positions(parts.make_table(
            make_embedding_spec("position_embeddings", config.position_count, config))),
        types(parts.make_table(
            make_embedding_spec("token_type_embeddings", config.token_type_count, config))),
        embedding_norm(parts.make_norm({{"embeddings.LayerNorm"}, config.embedding_size})) {
    const auto width = config.hidden_size;
    if (config.embedding_size != width) {
      projection = parts.make_linear({{"embeddings_project"}, width, config.embedding_size});
    }
    for (std::int64_t depth = 1; depth <= config.layer_count; ++depth) {
      const auto layer_prefix = "encoder.layer." + std::to_string(depth - 1);
      const auto attention_prefix = layer_prefix + ".attention.self.";
      layers.push_back({
          parts.make_linear(
              {{attention_prefix + "query", attention_prefix + "key", attention_prefix + "value"},
               width,
               width,
               depth}),
          parts.make_linear({{layer_prefix + ".attention.output.dense"}, width, width, depth}),
          parts.make_norm({{layer_prefix + ".attention.output.LayerNorm"}, width, 0, depth}),
          parts.make_linear(
              {{layer_prefix + ".intermediate.dense"}, config.intermediate_size, width, depth}),
          parts.make_linear(
              {{layer_prefix + ".output.dense"}, width, config.intermediate_size, depth}),
          parts.make_norm({{layer_prefix + ".output.LayerNorm"}, width, 0, depth}),
      });
    }
  }

  /// Returns the input of the first layer.
  auto compute_embeddings(auto& ops) const {
    auto states = ops.embed_tokens(words, positions, types, embedding_norm);
    if (projection) states = ops.finalize_product(ops.apply_linear(states, *projection));
    return states;
  }

  /// Returns the last layer's states for the output tokens of the batch in `ops`.
  auto run_forward(auto& ops) const {
    auto states = compute_embeddings(ops);
    for (const auto& layer : layers) {
      auto context = ops.apply_attention(ops.apply_linear(states, layer.query_key_value));
      // No later layer attends to the last layer, so only the output tokens are computed.
      if (&layer == &layers.back()) {
        context = ops.select_outputs(context);
        states = ops.select_outputs(states);
      }
      states = ops.add_and_normalize(ops.apply_linear(context, layer.attention_output), states,
                                     layer.attention_norm);
      const auto inner = ops.apply_gelu(ops.apply_linear(states, layer.ffn_up));
      states =
          ops.add_and_normalize(ops.apply_linear(inner, layer.ffn_down), states, layer.output_norm);
    }
    return states;
  }

  Parts::Table words;
  Parts::Table positions;
  Parts::Table types;
  Parts::Norm embedding_norm;
  std::optional<typename Parts::Linear> projection;
  std::vector<Layer> layers;

 private:
  static ParameterSpec make_embedding_spec(const std::string& name, std::int64_t rows,
                                           const TransformerConfig& config) {
    return {{"embeddings." + name}, rows, config.embedding_size};
  }
};

}  // namespace vulnlore::transformer
