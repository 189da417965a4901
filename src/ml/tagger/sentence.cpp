#include "ml/tagger/sentence.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace vulnlore::tagger {
namespace {

bool is_word_character(char32_t code) { return !is_whitespace(code) && !is_punctuation(code); }

bool is_one_of(char32_t code, std::u32string_view characters) { return characters.contains(code); }

/// Returns true if the character at `offset` continues a word whose previous character is `last`.
bool continues_word(std::string_view text, std::size_t offset, char32_t last) {
  const auto [code, size] = decode_character(text, offset);
  const char32_t next =
      offset + size < text.size() ? decode_character(text, offset + size).code : ' ';
  if (is_word_character(code) || code == '_') return true;
  if (is_one_of(code, U"+#")) return code == '+' || !is_word_character(next);
  if (code == '*') return last == '.';
  if (code == '.' && next == '*') return true;
  return is_one_of(code, U".-/~&@") && (is_word_character(next) || next == '_');
}

std::size_t find_word_end(std::string_view text, std::size_t begin) {
  auto [last, size] = decode_character(text, begin);
  auto end = begin + size;
  const char next = end < text.size() ? text[end] : ' ';
  if (is_one_of(last, U"<>!=") && next == '=') return end + 1;
  const bool follows_space = begin == 0 || is_whitespace(text[begin - 1]);
  const bool starts_name = is_one_of(last, U".@") && follows_space && is_letter(next);
  if (!is_word_character(last) && last != '_' && !starts_name) return end;
  while (end < text.size() && continues_word(text, end, last)) {
    const auto character = decode_character(text, end);
    last = character.code;
    end += character.size;
  }
  return end;
}

bool has_prefix(std::string_view tag) { return tag.starts_with("B-") || tag.starts_with("I-"); }

}  // namespace

std::vector<Extent> split_words(std::string_view text) {
  std::vector<Extent> words;
  for (std::size_t offset = 0; offset < text.size();) {
    if (const auto [code, size] = decode_character(text, offset); is_whitespace(code)) {
      offset += size;
    } else {
      offset = words.emplace_back(offset, find_word_end(text, offset)).end;
    }
  }
  return words;
}

Words extract_words(std::string_view text, std::span<const Extent> extents) {
  Words words;
  words.reserve(extents.size());
  for (const auto [begin, end] : extents) words.emplace_back(text.substr(begin, end - begin));
  return words;
}

std::string_view get_tag_kind(std::string_view tag) {
  return has_prefix(tag) ? tag.substr(2) : tag;
}

std::vector<Mention> find_mentions(std::span<const std::string> tags) {
  std::vector<Mention> mentions;
  for (std::size_t index = 0; index < tags.size(); ++index) {
    const auto kind = get_tag_kind(tags[index]);
    if (kind.empty() || kind == outside_tag) continue;
    if (index > 0 && get_tag_kind(tags[index - 1]) == kind && !tags[index].starts_with("B-")) {
      ++mentions.back().words.end;
    } else {
      mentions.push_back({{index, index + 1}, std::string(kind)});
    }
  }
  return mentions;
}

bool is_bio(std::span<const std::string> tags) { return std::ranges::any_of(tags, has_prefix); }

std::vector<std::string> convert_tag_scheme(std::span<const std::string> tags, bool bio) {
  std::vector<std::string> result(tags.begin(), tags.end());
  for (const auto& [words, kind] : find_mentions(tags)) {
    for (auto index = words.begin; index < words.end; ++index) {
      result[index] = (!bio ? "" : index == words.begin ? "B-" : "I-") + kind;
    }
  }
  return result;
}

}  // namespace vulnlore::tagger
