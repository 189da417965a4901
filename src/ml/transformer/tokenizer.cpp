#include "ml/transformer/tokenizer.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/unicode.hpp"
#include "ml/transformer/vocabulary.hpp"

namespace vulnlore::transformer {
namespace {

/// Returns the longest added token that is a prefix of `text`, or nullptr.
const AddedToken* match_added_token(std::string_view text, const TokenizerVocabulary& vocabulary) {
  const AddedToken* longest = nullptr;
  for (const auto& token : vocabulary.added) {
    if (token.text.front() != text.front() || !text.starts_with(token.text)) continue;
    if (longest == nullptr || token.text.size() > longest->text.size()) longest = &token;
  }
  return longest;
}

std::string_view trim_trailing_whitespace(std::string_view text) {
  std::size_t end = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const auto [code, size] = decode_character(text, offset);
    offset += size;
    if (!is_whitespace(code)) end = offset;
  }
  return text.substr(0, end);
}

}  // namespace

bool is_tokenizer_file(std::string_view name) {
  constexpr std::array names{"tokenizer.json",
                             "tokenizer_config.json",
                             "special_tokens_map.json",
                             "vocab.txt",
                             "vocab.json",
                             "merges.txt"};
  return std::ranges::contains(names, name);
}

Tokenizer::Tokenizer(const std::map<std::string, std::string>& files,
                     const std::filesystem::path& directory) {
  with_file_context(directory.string() + ": tokenizer", [&] {
    vocabulary_ = std::make_unique<const TokenizerVocabulary>(read_vocabulary(files));
    subwords_ = (vocabulary_->is_byte_level ? make_byte_pair_tokenizer
                                            : make_word_piece_tokenizer)(*vocabulary_);
  });
}

Tokenizer::~Tokenizer() = default;

std::vector<Token> Tokenizer::tokenize(std::string_view text) const {
  std::vector<Token> tokens;
  std::size_t consumed_size = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const auto* added = match_added_token(text.substr(offset), *vocabulary_);
    if (added == nullptr) {
      ++offset;
      continue;
    }
    const auto before = text.substr(consumed_size, offset - consumed_size);
    subwords_->append_tokens(
        added->strips_left_whitespace ? trim_trailing_whitespace(before) : before, consumed_size,
        tokens);
    consumed_size = offset + added->text.size();
    tokens.push_back({added->id, offset, consumed_size});
    offset = consumed_size;
  }
  subwords_->append_tokens(text.substr(consumed_size), consumed_size, tokens);
  return tokens;
}

void Tokenizer::append_word(std::string_view word, std::vector<std::int32_t>& ids) const {
  // Byte-level tokens include the space that precedes a word.
  const auto tokens =
      vocabulary_->is_byte_level ? tokenize(" " + std::string(word)) : tokenize(word);
  for (const auto& token : tokens) ids.push_back(token.id);
  if (tokens.empty()) ids.push_back(vocabulary_->unknown_id);
}

std::int32_t Tokenizer::get_bos_id() const { return vocabulary_->bos_id; }
std::int32_t Tokenizer::get_eos_id() const { return vocabulary_->eos_id; }

std::int32_t Tokenizer::get_max_token_id() const {
  std::int32_t max_id = 0;
  for (const auto& [token, id] : vocabulary_->ids) max_id = std::max(max_id, id);
  for (const auto& token : vocabulary_->added) max_id = std::max(max_id, token.id);
  return max_id;
}

}  // namespace vulnlore::transformer
