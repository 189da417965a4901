#pragma once

// WordPiece and byte-level BPE tokenization, compatible with Hugging Face's `tokenizers`.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace vulnlore::transformer {

struct Token {
  std::int32_t id = 0;
  /// Byte offsets into the original text, on character boundaries.
  std::size_t begin = 0;
  std::size_t end = 0;

  bool operator==(const Token&) const = default;
};

bool is_tokenizer_file(std::string_view name);

struct TokenizerVocabulary;
class SubwordTokenizer;

/// Converts text to token ids. All member functions are thread-safe.
class Tokenizer {
 public:
  /// `files` maps file names to contents and must contain `tokenizer.json`, `vocab.txt`, or both
  /// `vocab.json` and `merges.txt`. `directory` is used only in error messages.
  Tokenizer(const std::map<std::string, std::string>& files,
            const std::filesystem::path& directory);
  ~Tokenizer();

  /// Returns the tokens of `text`, without the BOS and EOS tokens.
  [[nodiscard]] std::vector<Token> tokenize(std::string_view text) const;
  /// Appends the ids of the pre-split `word` to `ids`; always at least one id.
  void append_word(std::string_view word, std::vector<std::int32_t>& ids) const;

  [[nodiscard]] std::int32_t get_bos_id() const;
  [[nodiscard]] std::int32_t get_eos_id() const;
  [[nodiscard]] std::int32_t get_max_token_id() const;

 private:
  std::unique_ptr<const TokenizerVocabulary> vocabulary_;
  std::unique_ptr<const SubwordTokenizer> subwords_;
};

}  // namespace vulnlore::transformer
