#pragma once

// A description split into words, each with the tagger's tag probabilities.

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/interval.hpp"

namespace vulnlore::extract {

enum class Tag { outside, vendor, product, introduced, fixed, last_affected, exact };

/// The tag set of an advisory tagger, in the order of `Tag`.
constexpr std::array<std::string_view, 7> tag_names = {
    "O", "VENDOR", "PRODUCT", "INTRODUCED", "FIXED", "LAST_AFFECTED", "EXACT"};

using Span = Interval<std::size_t>;

struct TagProbabilities {
  std::array<float, tag_names.size()> by_tag{1};

  float& operator[](Tag kind) { return by_tag.at(static_cast<std::size_t>(kind)); }
  float operator[](Tag kind) const { return by_tag.at(static_cast<std::size_t>(kind)); }
  /// The total probability of the four version tags.
  [[nodiscard]] float get_version_probability() const;
};

struct Word {
  Span bytes;
  std::string lower;
  bool is_punctuation = false;
  bool starts_line = false;
  std::size_t sentence = 0;
  TagProbabilities probabilities;
};

struct Document {
  std::string_view text;
  std::vector<Word> words;

  [[nodiscard]] Span get_byte_span(Span word_span) const;
  [[nodiscard]] std::string_view get_text(Span word_span) const;
  /// Returns the lowercase word, or "" if `word_index` is out of range, so callers need no check.
  [[nodiscard]] std::string_view get_word(std::size_t word_index) const;
  /// Whether no whitespace separates the word at `word_index` from the previous word.
  [[nodiscard]] bool is_attached(std::size_t word_index) const;
};

/// Splits `text` into words. A version is one word regardless of punctuation ("12.2(55)SE",
/// "2.7.*") and is split from adjoining text ("8.6.0-8.6.2", "libfoo-1.2", "Gate.This issue").
/// HTML tags separate words, and an entity is a word whose `lower` is its character.
Document parse_document(std::string_view text);

/// Whether `word` has the form of "1.2", "v3.x" or "R10.3b".
bool is_dotted_version(std::string_view word);
bool has_digit(std::string_view word);
/// Whether `word` occurs in the space-separated `list`.
bool is_one_of(std::string_view word, std::string_view list);

}  // namespace vulnlore::extract
