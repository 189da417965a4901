#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace vulnlore::transformer {

/// The encoder settings of a Hugging Face `config.json`.
struct TransformerConfig {
  /// The `model_type`: "bert" (including MiniLM), "roberta" or "electra".
  std::string family;
  std::int64_t vocabulary_size = 0;
  /// The width of the embeddings, which differs from `hidden_size` only in ELECTRA-small.
  std::int64_t embedding_size = 0;
  std::int64_t hidden_size = 0;
  std::int64_t intermediate_size = 0;
  std::int64_t layer_count = 0;
  std::int64_t head_count = 0;
  std::int64_t position_count = 0;
  /// RoBERTa's position ids start at `pad_token_id + 1`.
  std::int64_t first_position = 0;
  std::int64_t token_type_count = 0;
  float epsilon = 0;
  /// The classifier's labels; empty for an encoder without a head.
  std::vector<std::string> labels;
  /// If true, the head is a dense layer, tanh and a projection, applied to the BOS token's state.
  bool classifies_sequences = false;
  /// The original file text, so that unknown settings are preserved on save.
  std::string source_json;

  /// The maximum token count of a sequence, including BOS and EOS.
  [[nodiscard]] std::int64_t get_max_sequence_length() const {
    return position_count - first_position;
  }
};

/// `file` is used only in error messages.
TransformerConfig parse_config(const std::string& text, const std::filesystem::path& file);
std::string serialize_config(const TransformerConfig& config);

}  // namespace vulnlore::transformer
