// RoBERTa's tokenizer: splits the text with GPT-2's pattern, starts with one token per byte, and
// merges adjacent tokens in rank order.

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <queue>

#include "base/error.hpp"
#include "base/handle.hpp"
#include "base/unicode.hpp"
#include "ml/transformer/vocabulary.hpp"

namespace vulnlore::transformer {
namespace {

constexpr std::string_view word_pattern =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\p{WSpace}\p{L}\p{N}]+)"
    R"(|\p{WSpace}+(?!\P{WSpace})|\p{WSpace}+)";

Handle<pcre2_code, pcre2_code_free> compile_word_pattern() {
  int error_code = 0;
  std::size_t error_offset = 0;
  Handle<pcre2_code, pcre2_code_free> code(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(word_pattern.data()), word_pattern.size(),
                    PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error_code, &error_offset, nullptr));
  if (!code) throw Error("this build of PCRE2 does not support Unicode properties");
  pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
  return code;
}

bool is_inside_character(std::string_view text, std::size_t position) {
  return position < text.size() && is_continuation_byte(text[position]);
}

class BytePairTokenizer : public SubwordTokenizer {
 public:
  explicit BytePairTokenizer(const TokenizerVocabulary& vocabulary) {
    // The vocabulary encodes each byte as a printable character.
    char32_t next_substitute = 256;
    for (char32_t byte = 0; byte < byte_ids_.size(); ++byte) {
      const bool printable = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      std::string spelling;
      append_utf8(printable ? byte : next_substitute++, spelling);
      byte_ids_[byte] = vocabulary.get_token_id(spelling);
    }
    merges_.reserve(vocabulary.merges.size());
    for (const auto& [left, right] : vocabulary.merges) {
      const Merge merge{merges_.size(), vocabulary.get_token_id(std::string(left).append(right))};
      merges_.emplace(make_pair_key(vocabulary.get_token_id(left), vocabulary.get_token_id(right)),
                      merge);
    }
  }

  void append_tokens(std::string_view text, std::size_t offset,
                     std::vector<Token>& tokens) const override {
    const Handle<pcre2_match_data, pcre2_match_data_free> match(
        pcre2_match_data_create(1, nullptr));
    const auto* bounds = pcre2_get_ovector_pointer(match.get());
    for (std::size_t position = 0; position < text.size();) {
      const bool found = pcre2_match(pattern_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()),
                                     text.size(), position, 0, match.get(), nullptr) > 0;
      // Invalid UTF-8 bytes match nothing and become part of the next word.
      const auto word = text.substr(position, found ? bounds[1] - position : text.size());
      for (auto token : apply_merges(word)) {
        // Token offsets exclude spaces and are extended to character boundaries.
        while (token.begin < token.end && word[token.begin] == ' ') ++token.begin;
        while (token.begin < token.end && word[token.end - 1] == ' ') --token.end;
        for (int i = 0; i < 3 && token.begin > 0 && is_inside_character(word, token.begin); ++i) {
          --token.begin;
        }
        for (int i = 0; i < 3 && is_inside_character(word, token.end); ++i) ++token.end;
        tokens.push_back(
            {token.id, offset + position + token.begin, offset + position + token.end});
      }
      position += word.size();
    }
  }

 private:
  struct Merge {
    std::size_t rank;
    std::int32_t id;
  };

  static std::uint64_t make_pair_key(std::uint64_t left, std::uint64_t right) {
    return left << 32U | right;
  }

  /// The priority queue of candidate merges avoids quadratic time in the length of `word`.
  [[nodiscard]] std::vector<Token> apply_merges(std::string_view word) const {
    constexpr std::int32_t removed_id = -1;
    // Each token is stored at the index of its first byte, so its `end` is the index of the next
    // token.
    std::vector<Token> tokens;
    std::vector<std::size_t> previous;
    for (std::size_t position = 0; position < word.size(); ++position) {
      tokens.push_back(
          {byte_ids_[static_cast<unsigned char>(word[position])], position, position + 1});
      previous.push_back(position - 1);
    }
    const auto find_merge = [&](std::size_t position) -> const Merge* {
      if (position >= word.size() || tokens[position].id == removed_id ||
          tokens[position].end == word.size())
        return nullptr;
      const auto found =
          merges_.find(make_pair_key(tokens[position].id, tokens[tokens[position].end].id));
      return found == merges_.end() ? nullptr : &found->second;
    };
    using Candidate = std::pair<std::size_t, std::size_t>;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    const auto enqueue_merge = [&](std::size_t position) {
      if (const auto* merge = find_merge(position)) candidates.emplace(merge->rank, position);
    };
    for (std::size_t position = 0; position < word.size(); ++position) enqueue_merge(position);
    while (!candidates.empty()) {
      const auto [rank, position] = candidates.top();
      candidates.pop();
      const auto* merge = find_merge(position);
      if (merge == nullptr || merge->rank != rank) continue;
      auto& right = tokens[tokens[position].end];
      tokens[position] = {merge->id, position, right.end};
      right.id = removed_id;
      if (right.end < word.size()) previous[right.end] = position;
      enqueue_merge(previous[position]);
      enqueue_merge(position);
    }
    std::erase_if(tokens, [](const Token& token) { return token.id == removed_id; });
    return tokens;
  }

  Handle<pcre2_code, pcre2_code_free> pattern_ = compile_word_pattern();
  std::array<std::int32_t, 256> byte_ids_{};
  std::unordered_map<std::uint64_t, Merge> merges_;
};

}  // namespace

std::unique_ptr<const SubwordTokenizer> make_byte_pair_tokenizer(
    const TokenizerVocabulary& vocabulary) {
  return std::make_unique<BytePairTokenizer>(vocabulary);
}

}  // namespace vulnlore::transformer
