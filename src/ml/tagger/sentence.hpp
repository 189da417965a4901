#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/interval.hpp"

namespace vulnlore::tagger {

/// The tag of a word outside every mention.
constexpr std::string_view outside_tag = "O";

using Words = std::vector<std::string>;

/// A word sequence of any length: a sentence or a complete report.
struct Sentence {
  Words words;
  /// One tag per word: "O", "KIND", "B-KIND" or "I-KIND". Training and scoring skip words with an
  /// empty tag.
  std::vector<std::string> tags;

  auto operator<=>(const Sentence&) const = default;
};

using Extent = Interval<std::size_t>;

/// Returns the byte range of each word. Punctuation is a separate word, except inside a name or
/// version: "Node.js", "2.7.x", "1.0-rc1" and "C++" are one word each.
std::vector<Extent> split_words(std::string_view text);
Words extract_words(std::string_view text, std::span<const Extent> extents);

/// Returns `tag` without its "B-" or "I-" prefix.
std::string_view get_tag_kind(std::string_view tag);

/// Consecutive words of one kind.
struct Mention {
  Extent words;
  std::string kind;

  auto operator<=>(const Mention&) const = default;
};

/// A mention ends where the kind changes or a "B-" tag follows.
std::vector<Mention> find_mentions(std::span<const std::string> tags);

bool is_bio(std::span<const std::string> tags);
/// Converts `tags` to BIO if `bio` is true, otherwise to IO.
std::vector<std::string> convert_tag_scheme(std::span<const std::string> tags, bool bio);

}  // namespace vulnlore::tagger
