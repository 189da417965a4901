#pragma once

// The contents of a model's tokenizer files.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ml/transformer/tokenizer.hpp"

namespace vulnlore::transformer {

/// Text that is always a single token, such as "[SEP]".
struct AddedToken {
  std::string text;
  std::int32_t id = 0;
  bool strips_left_whitespace = false;
};

struct TokenizerVocabulary {
  /// Owns the text of `ids` and `merges`.
  std::shared_ptr<const void> storage;
  std::unordered_map<std::string_view, std::int32_t> ids;
  /// Byte-level BPE merges, in rank order.
  std::vector<std::pair<std::string_view, std::string_view>> merges;
  bool is_byte_level = false;
  std::vector<AddedToken> added;
  std::int32_t bos_id = 0;
  std::int32_t eos_id = 0;
  std::int32_t unknown_id = 0;

  bool lowers_case = true;
  bool strips_accents = true;
  bool splits_chinese = true;

  /// Throws if `token` is not in the vocabulary.
  [[nodiscard]] std::int32_t get_token_id(std::string_view token) const;
};

TokenizerVocabulary read_vocabulary(const std::map<std::string, std::string>& files);

/// Tokenizes text that contains no added token.
class SubwordTokenizer {
 public:
  virtual ~SubwordTokenizer() = default;
  /// `offset` is the byte offset of `text` in the original input.
  virtual void append_tokens(std::string_view text, std::size_t offset,
                             std::vector<Token>& tokens) const = 0;
};

std::unique_ptr<const SubwordTokenizer> make_word_piece_tokenizer(
    const TokenizerVocabulary& vocabulary);
std::unique_ptr<const SubwordTokenizer> make_byte_pair_tokenizer(
    const TokenizerVocabulary& vocabulary);

}  // namespace vulnlore::transformer
