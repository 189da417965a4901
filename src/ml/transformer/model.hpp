#pragma once

// A stored model, in the format of Python's `transformers`.

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ml/transformer/config.hpp"
#include "ml/transformer/tensor.hpp"
#include "ml/transformer/tokenizer.hpp"

namespace vulnlore::transformer {

/// Cheap to copy: the weights and the tokenizer are shared.
struct TransformerModel {
  TransformerConfig config;
  /// Keyed by `transformers` name without the family prefix, and validated against `config`. The
  /// scales of an int8 matrix NAME are in NAME_scale.
  TensorMap tensors;
  std::shared_ptr<const Tokenizer> tokenizer;
  /// Auxiliary files that are saved with the weights, by file name: tokenizer files and
  /// vulnlore_*.json.
  std::map<std::string, std::string> files;

  /// Converts tensor `name` from its stored type to fp32.
  [[nodiscard]] Tensor get_f32_tensor(const std::string& name) const;
  [[nodiscard]] QuantizedMatrix get_quantized_tensor(const std::string& name) const;
};

/// Loads a local directory, or else a Hugging Face model, which is downloaded and cached.
TransformerModel load_model(const std::string& directory_or_name);
/// Loads the model in the local `directory`, without network access.
TransformerModel load_model_directory(const std::filesystem::path& directory);

enum class ModelFormat {
  /// Weights in fp32, which `transformers` can load.
  full,
  /// int8: a quarter of the size and faster to load. Training can resume from this format.
  compact,
};

/// Throws unless `directory` is absent, empty, or a model that vulnlore saved.
void check_replaceable(const std::filesystem::path& directory);
/// Creates or replaces `directory`, which never contains a partial model. If replacement fails,
/// the error names a directory that contains the new model.
void save_model(const TransformerModel& model, const std::filesystem::path& directory,
                ModelFormat format = ModelFormat::full);

/// Returns `model` with a classifier for `labels`. Existing labels keep their weights.
TransformerModel attach_classifier(TransformerModel model, std::vector<std::string> labels,
                                   std::uint64_t seed);

/// Returns the name and shape of every tensor that `config` requires.
std::map<std::string, Shape> compute_expected_shapes(const TransformerConfig& config);

}  // namespace vulnlore::transformer
