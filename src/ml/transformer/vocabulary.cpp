#include "ml/transformer/vocabulary.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <array>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vulnlore::transformer {
namespace {

using Files = std::map<std::string, std::string>;
using simdjson::dom::element;
using Lookup = simdjson::simdjson_result<element>;

struct Storage {
  simdjson::dom::parser parser;
  std::string lines;
};

template <class T>
T get_value_or(const Lookup& lookup, T fallback) {
  T value{};
  return lookup.get(value) == simdjson::SUCCESS ? value : fallback;
}

std::int32_t parse_token_id(const Lookup& lookup) {
  const auto id = lookup.get_uint64().value();
  if (id > std::numeric_limits<std::int32_t>::max())
    throw Error(fmt::format("token id {} exceeds the int32 range", id));
  return static_cast<std::int32_t>(id);
}

void read_ids(const Lookup& lookup, TokenizerVocabulary& vocabulary) {
  const auto entries = lookup.get_object().value();
  vocabulary.ids.reserve(entries.size());
  for (auto [token, id] : entries) vocabulary.ids[token] = parse_token_id(element(id));
}

void add_merge(std::string_view line, TokenizerVocabulary& vocabulary) {
  const auto parts = split_text(line, ' ');
  if (parts.size() != 2)
    throw Error(fmt::format("'{}' is not a valid merge: expected two tokens", line));
  vocabulary.merges.emplace_back(parts[0], parts[1]);
}

void read_casing(const Lookup& settings, const char* lower, const char* chinese,
                 TokenizerVocabulary& vocabulary) {
  vocabulary.lowers_case = get_value_or(settings[lower], vocabulary.lowers_case);
  vocabulary.strips_accents = get_value_or(settings["strip_accents"], vocabulary.lowers_case);
  vocabulary.splits_chinese = get_value_or(settings[chinese], vocabulary.splits_chinese);
}

void read_tokenizer_json(const Lookup& root, TokenizerVocabulary& vocabulary) {
  const auto get_component_type = [&](const char* part) {
    return get_value_or<std::string_view>(root[part]["type"], "none");
  };
  const auto steps = fmt::format("{} with {}", get_component_type("normalizer"),
                                 get_component_type("pre_tokenizer"));
  vocabulary.is_byte_level = steps == "none with ByteLevel";
  if (!vocabulary.is_byte_level && steps != "BertNormalizer with BertPreTokenizer") {
    throw Error(fmt::format(
        "unsupported tokenizer type ({}): WordPiece and byte-level BPE are supported", steps));
  }
  read_ids(root["model"]["vocab"], vocabulary);
  read_casing(root["normalizer"], "lowercase", "handle_chinese_chars", vocabulary);
  for (const auto token : root["added_tokens"]) {
    const std::string text(token["content"].get_string().value());
    if (text.empty()) continue;
    vocabulary.added.push_back(
        {text, parse_token_id(token["id"]), get_value_or(token["lstrip"], false)});
  }
  if (!vocabulary.is_byte_level) return;
  for (const auto merge : root["model"]["merges"]) {
    if (merge.is_string()) {
      add_merge(merge.get_string().value(), vocabulary);
    } else {
      vocabulary.merges.emplace_back(merge.at(0).get_string().value(),
                                     merge.at(1).get_string().value());
    }
  }
}

/// Reads the file format that predates `tokenizer.json`.
void read_legacy_files(const Files& files, Storage& storage, TokenizerVocabulary& vocabulary) {
  vocabulary.is_byte_level = !files.contains("vocab.txt");
  if (vocabulary.is_byte_level && !(files.contains("vocab.json") && files.contains("merges.txt"))) {
    throw Error("there is no tokenizer.json, vocab.txt, or vocab.json with merges.txt");
  }
  storage.lines = files.at(vocabulary.is_byte_level ? "merges.txt" : "vocab.txt");
  if (vocabulary.is_byte_level) read_ids(storage.parser.parse(files.at("vocab.json")), vocabulary);
  std::int32_t next_id = 0;
  for (auto line : split_text(storage.lines, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    const auto id = next_id++;
    if (line.empty()) continue;
    if (!vocabulary.is_byte_level) {
      vocabulary.ids[line] = id;
    } else if (!line.starts_with("#version")) {
      add_merge(line, vocabulary);
    }
  }
  for (const std::string_view text :
       vocabulary.is_byte_level ? std::array{"<s>", "</s>", "<unk>", "<pad>", "<mask>"}
                                : std::array{"[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]"}) {
    if (!vocabulary.ids.contains(text)) continue;
    vocabulary.added.push_back({std::string(text), vocabulary.get_token_id(text)});
  }
}

}  // namespace

std::int32_t TokenizerVocabulary::get_token_id(std::string_view token) const {
  const auto found = ids.find(token);
  if (found == ids.end()) throw Error(fmt::format("the vocabulary does not contain '{}'", token));
  return found->second;
}

TokenizerVocabulary read_vocabulary(const Files& files) {
  const auto storage = std::make_shared<Storage>();
  TokenizerVocabulary vocabulary{storage};
  if (files.contains("tokenizer.json")) {
    read_tokenizer_json(storage->parser.parse(files.at("tokenizer.json")).value(), vocabulary);
  } else {
    read_legacy_files(files, *storage, vocabulary);
  }
  // In `transformers`, `tokenizer_config.json` overrides `tokenizer.json`.
  if (files.contains("tokenizer_config.json")) {
    simdjson::dom::parser parser;
    read_casing(parser.parse(files.at("tokenizer_config.json")).value(), "do_lower_case",
                "tokenize_chinese_chars", vocabulary);
  }
  vocabulary.bos_id = vocabulary.get_token_id(vocabulary.is_byte_level ? "<s>" : "[CLS]");
  vocabulary.eos_id = vocabulary.get_token_id(vocabulary.is_byte_level ? "</s>" : "[SEP]");
  vocabulary.unknown_id = vocabulary.get_token_id(vocabulary.is_byte_level ? "<unk>" : "[UNK]");
  return vocabulary;
}

}  // namespace vulnlore::transformer
