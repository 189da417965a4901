// BERT's tokenizer: normalizes the text, splits it at whitespace and punctuation, and segments each
// word by greedy longest match.

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "ml/transformer/vocabulary.hpp"

namespace vulnlore::transformer {
namespace {

/// A word with more than `max_word_length` characters becomes the unknown token.
constexpr std::size_t max_word_length = 100;

bool is_dropped(char32_t code) {
  if (code == '\t' || code == '\n' || code == '\r') return false;
  const auto category = utf8proc_category(code);
  return code == replacement_character || category == UTF8PROC_CATEGORY_CC ||
         category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_CO;
}

bool is_chinese(char32_t code) {
  constexpr std::array<std::pair<char32_t, char32_t>, 7> blocks{{{0x3400, 0x4DBF},
                                                                 {0x4E00, 0x9FFF},
                                                                 {0xF900, 0xFAFF},
                                                                 {0x20000, 0x2A6DF},
                                                                 {0x2A700, 0x2B81F},
                                                                 {0x2B920, 0x2CEAF},
                                                                 {0x2F800, 0x2FA1F}}};
  return std::ranges::any_of(
      blocks, [&](auto block) { return code >= block.first && code <= block.second; });
}

/// Accumulates the normalized characters of one word.
class WordBuffer {
 public:
  WordBuffer(const TokenizerVocabulary& vocabulary, std::vector<Token>& tokens)
      : vocabulary_(vocabulary), tokens_(tokens) {}

  /// `begin` and `end` are the byte offsets of the original character.
  void add_character(char32_t code, std::size_t begin, std::size_t end) {
    const bool is_separate_token = is_punctuation(code);
    if (is_separate_token) flush_word();
    // Beyond `max_word_length`, only the end offset of the word is needed.
    if (letters_.size() > max_word_length) letters_.pop_back();
    letters_.push_back({text_.size(), begin, end});
    if (letters_.size() <= max_word_length) append_utf8(code, text_);
    if (is_separate_token) flush_word();
  }

  void flush_word() {
    if (letters_.empty()) return;
    const auto initial_count = tokens_.size();
    if (letters_.size() > max_word_length || !match_pieces()) {
      tokens_.resize(initial_count);
      tokens_.push_back({vocabulary_.unknown_id, letters_.front().begin, letters_.back().end});
    }
    letters_.clear();
    text_.clear();
  }

 private:
  struct Letter {
    std::size_t text_offset;
    std::size_t begin;
    std::size_t end;
  };

  bool match_pieces() {
    for (std::size_t first = 0; first < letters_.size();) {
      piece_.assign(first == 0 ? "" : "##").append(text_, letters_[first].text_offset);
      auto found = vocabulary_.ids.find(piece_);
      auto last = letters_.size() - 1;
      for (; found == vocabulary_.ids.end(); --last) {
        if (last == first) return false;
        piece_.resize((first == 0 ? 0 : 2) + letters_[last].text_offset -
                      letters_[first].text_offset);
        found = vocabulary_.ids.find(piece_);
      }
      tokens_.push_back({found->second, letters_[first].begin, letters_[last].end});
      first = last + 1;
    }
    return true;
  }

  const TokenizerVocabulary& vocabulary_;
  std::vector<Token>& tokens_;
  std::vector<Letter> letters_;
  std::string text_;
  std::string piece_;
};

class WordPieceTokenizer : public SubwordTokenizer {
 public:
  explicit WordPieceTokenizer(const TokenizerVocabulary& vocabulary) : vocabulary_(vocabulary) {}

  void append_tokens(std::string_view text, std::size_t offset,
                     std::vector<Token>& tokens) const override {
    WordBuffer word(vocabulary_, tokens);
    for (std::size_t position = 0; position < text.size();) {
      const auto [code, size] = decode_character(text, position);
      const auto begin = offset + position;
      position += size;
      if (code > ' ' && code < 0x7F) {
        word.add_character(vocabulary_.lowers_case ? to_lower(static_cast<char>(code)) : code,
                           begin, begin + 1);
      } else if (is_dropped(code)) {
        continue;
      } else if (is_whitespace(code)) {
        word.flush_word();
      } else {
        const bool is_separate_token = vocabulary_.splits_chinese && is_chinese(code);
        if (is_separate_token) word.flush_word();
        for (const auto part : normalize_character(code))
          word.add_character(part, begin, begin + size);
        if (is_separate_token) word.flush_word();
      }
    }
    word.flush_word();
  }

 private:
  [[nodiscard]] std::u32string normalize_character(char32_t code) const {
    std::array<utf8proc_int32_t, 8> parts{static_cast<utf8proc_int32_t>(code)};
    const std::size_t count =
        vocabulary_.strips_accents
            ? utf8proc_decompose_char(code, parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr)
            : 1;
    std::u32string form;
    for (const auto part : std::span(parts).first(count)) {
      if (vocabulary_.strips_accents && utf8proc_category(part) == UTF8PROC_CATEGORY_MN) continue;
      form += static_cast<char32_t>(vocabulary_.lowers_case ? utf8proc_tolower(part) : part);
      // U+0130 is the only letter whose lowercase form has two code points.
      if (vocabulary_.lowers_case && part == U'\u0130') form += U'\u0307';
    }
    return form;
  }

  const TokenizerVocabulary& vocabulary_;
};

}  // namespace

std::unique_ptr<const SubwordTokenizer> make_word_piece_tokenizer(
    const TokenizerVocabulary& vocabulary) {
  return std::make_unique<WordPieceTokenizer>(vocabulary);
}

}  // namespace vulnlore::transformer
