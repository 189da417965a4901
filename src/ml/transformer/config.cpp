#include "ml/transformer/config.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/error.hpp"
#include "base/formats/json.hpp"
#include "base/storage/format_version.hpp"

namespace vulnlore::transformer {
namespace {

using nlohmann::json;

/// The version of our extensions to the `transformers` format: int8 weights and word tokenization.
constexpr int format_version = 1;

std::int64_t read_size(const json& settings, const std::string& name, std::int64_t minimum = 1,
                       std::int64_t maximum = 1 << 24) {
  if (!settings.contains(name) || !settings[name].is_number_integer() || settings[name] < minimum ||
      settings[name] > maximum) {
    throw Error(fmt::format("'{}' must be an integer from {} to {}", name, minimum, maximum));
  }
  return settings[name];
}

void require_setting(const json& settings, const std::string& name, const json& supported_value) {
  if (settings.value(name, supported_value) == supported_value) return;
  throw Error(fmt::format("{} {} is not supported, only {}", name, settings[name].dump(),
                          supported_value.dump()));
}

std::vector<std::string> read_labels(const json& settings, bool classifies_sequences) {
  const auto architectures = settings.value("architectures", json::array()).dump();
  if (!classifies_sequences && !architectures.contains("ForTokenClassification")) {
    return {};
  }
  // `transformers` omits its default labels from the file.
  const auto names = settings.value("id2label", json{{"0", "LABEL_0"}, {"1", "LABEL_1"}});
  std::vector<std::string> labels;
  while (labels.size() < names.size()) labels.push_back(names.at(std::to_string(labels.size())));
  return labels;
}

TransformerConfig read_config(const json& settings) {
  TransformerConfig config;
  storage::check_version("model", settings.value("vulnlore_format", 1), format_version);
  config.family = settings.value("model_type", "");
  if (!std::set<std::string>{"bert", "roberta", "electra"}.contains(config.family)) {
    throw Error(fmt::format("unknown architecture '{}': bert, roberta and electra are supported",
                            config.family));
  }
  require_setting(settings, "hidden_act", "gelu");
  require_setting(settings, "position_embedding_type", "absolute");
  require_setting(settings, "is_decoder", false);
  config.vocabulary_size = read_size(settings, "vocab_size");
  config.hidden_size = read_size(settings, "hidden_size");
  config.embedding_size =
      config.family == "electra" ? read_size(settings, "embedding_size") : config.hidden_size;
  config.intermediate_size = read_size(settings, "intermediate_size");
  config.layer_count = read_size(settings, "num_hidden_layers", 1, 1000);
  config.head_count = read_size(settings, "num_attention_heads");
  if (config.hidden_size % config.head_count != 0) {
    throw Error("'hidden_size' is not a multiple of 'num_attention_heads'");
  }
  if (config.family == "roberta")
    config.first_position = read_size(settings, "pad_token_id", 0) + 1;
  config.position_count = read_size(settings, "max_position_embeddings", config.first_position + 4);
  config.token_type_count = read_size(settings, "type_vocab_size");
  config.epsilon = settings.value("layer_norm_eps", 1e-12F);
  config.classifies_sequences = settings.value("vulnlore_classifies_sequences", false);
  config.labels = read_labels(settings, config.classifies_sequences);
  return config;
}

}  // namespace

TransformerConfig parse_config(const std::string& text, const std::filesystem::path& file) {
  auto config = with_file_context(file, [&] { return read_config(formats::parse_json(text)); });
  config.source_json = text;
  return config;
}

std::string serialize_config(const TransformerConfig& config) {
  auto settings = json::parse(config.source_json);
  for (const auto* stale : {"_name_or_path", "_num_labels", "auto_map", "dtype", "torch_dtype",
                            "id2label", "label2id"}) {
    settings.erase(stale);
  }
  auto name = config.family;
  name.front() -= 'a' - 'A';
  settings["architectures"] = {name + (config.labels.empty() ? "Model" : "ForTokenClassification")};
  settings.erase("vulnlore_classifies_sequences");
  if (config.classifies_sequences) {
    settings["vulnlore_classifies_sequences"] = true;
    // `BertForSequenceClassification` has a different head.
    settings["architectures"] = {
        name + (config.family == "roberta" ? "ForSequenceClassification" : "Model")};
  }
  for (std::size_t id = 0; id < config.labels.size(); ++id) {
    settings["id2label"][std::to_string(id)] = config.labels[id];
    settings["label2id"][config.labels[id]] = id;
  }
  settings["vulnlore_format"] = format_version;
  return settings.dump(2) + '\n';
}

}  // namespace vulnlore::transformer
