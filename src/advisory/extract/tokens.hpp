#pragma once

#include <span>
#include <vector>

#include "advisory/extract/cues.hpp"
#include "advisory/extract/names.hpp"

namespace vulnlore::extract {

/// The probability above which a tag is accepted.
constexpr float probability_threshold = 0.5F;

struct Token {
  Symbol symbol = Symbol::other;
  Span words;
  /// Set only for a version token.
  TagProbabilities probabilities;
  /// A qualifier that extends the preceding version, as "update 27" in "7.4 before update 27".
  bool is_qualifier = false;
};

/// An out-of-range index reads as `sentence_end`, so callers need no bounds check.
struct Tokens {
  const Document& document;
  std::vector<Token> items;

  [[nodiscard]] Symbol get_symbol(std::size_t index) const {
    return index < items.size() ? items[index].symbol : Symbol::sentence_end;
  }
  /// Returns the first word of token `index`, in lowercase.
  [[nodiscard]] std::string_view get_word(std::size_t index) const {
    return index < items.size() ? document.get_word(items[index].words.begin) : "";
  }
  [[nodiscard]] std::size_t get_sentence_index(std::size_t index) const {
    return document.words[items[index].words.begin].sentence;
  }
  [[nodiscard]] bool starts_line(std::size_t index) const {
    return document.words[items[index].words.begin].starts_line;
  }
};

/// Groups the words of `document` into versions, products, cues and other tokens. Every possible
/// version is a version token. Parentheticals are dropped unless they qualify affected versions.
Tokens tokenize_document(const Document& document, std::span<const NameMention> names);

}  // namespace vulnlore::extract
