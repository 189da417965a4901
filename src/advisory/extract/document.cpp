#include "advisory/extract/document.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "advisory/extract/markup.hpp"
#include "advisory/version/order.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace vulnlore::extract {
namespace {

constexpr auto npos = std::string_view::npos;
/// The word length limit, above any name or version. Also bounds each rule's lookahead.
constexpr std::size_t max_word_bytes = 100;

enum class CharacterClass { whitespace, letter, punctuation };

/// Returns the class and byte length of the first character of `text`.
std::pair<CharacterClass, std::size_t> classify_character(std::string_view text) {
  if (text.empty()) return {CharacterClass::whitespace, 0};
  if (is_letter(text.front()) || is_digit(text.front())) return {CharacterClass::letter, 1};
  const auto [code, length] = decode_character(text, 0);
  const char major = *utf8proc_category_string(static_cast<utf8proc_int32_t>(code));
  if (major == 'Z' || major == 'C') return {CharacterClass::whitespace, length};
  return {major == 'P' || major == 'S' ? CharacterClass::punctuation : CharacterClass::letter,
          length};
}

bool starts_with_version(std::string_view text) {
  if (text.starts_with('v') || text.starts_with('V')) text.remove_prefix(1);
  const auto dot = text.find_first_not_of("0123456789");
  return dot != 0 && dot != npos && dot + 1 < text.size() && text[dot] == '.' &&
         is_digit(text[dot + 1]);
}

/// Whether `low` and the start of `rest` are range bounds rather than a version and its package
/// revision: bounds have similar component counts and major versions.
bool is_range(std::string_view low, std::string_view rest) {
  const auto high =
      rest.substr(0, rest.find_first_not_of("0123456789.Vabcdefghijklmnopqrstuvwxyz"));
  const auto count_major_digits = [](std::string_view version) { return version.find('.'); };
  return starts_with_version(low) && starts_with_version(high) && version::compare(low, high) < 0 &&
         count_major_digits(high) <= count_major_digits(low) + 1 &&
         std::ranges::count(high, '.') + 1 >= std::ranges::count(low, '.');
}

/// Returns the remaining length of a date such as "8/30/2024" that starts with `word`, or 0.
std::size_t count_date_bytes(std::string_view word, std::string_view rest) {
  const auto tail = rest.substr(0, rest.find_first_not_of("0123456789/"));
  const bool is_date = std::ranges::all_of(word, is_digit) && std::ranges::count(tail, '/') == 2 &&
                       word.size() + tail.size() >= 8 && word.size() + tail.size() <= 10;
  return is_date ? tail.size() : 0;
}

/// Returns how many bytes of the punctuation at the start of `rest` belong to `word`.
std::size_t count_joining_bytes(std::string_view word, std::string_view rest) {
  const char delimiter = rest.front();
  const auto after = rest.substr(1);
  if (rest.starts_with(".*") && has_digit(word)) return 2;
  if (delimiter == '(' && is_dotted_version(word)) {
    const auto close = rest.find_first_of(") ");
    return close != npos && rest[close] == ')' && has_digit(rest.substr(0, close)) ? close + 1 : 0;
  }
  if (classify_character(after).first != CharacterClass::letter) return 0;
  if (delimiter == '/') return count_date_bytes(word, rest);
  if (delimiter == '.') {
    const auto next = after.substr(0, after.find(' '));
    return is_one_of(next, "This The These It A An In If Version Versions Affected Users Fixed")
               ? 0
               : 1;
  }
  if (delimiter == '-' || delimiter == '_') {
    const bool name_then_version = is_letter(word.front()) && !word.contains('.') &&
                                   word.size() > 2 && starts_with_version(after);
    return name_then_version || (delimiter == '-' && is_range(word, after)) ? 0 : 1;
  }
  if (delimiter == ':')
    return word.size() == 1 && is_digit(word[0]) && starts_with_version(after) ? 1 : 0;
  return (delimiter == '+' || delimiter == '~') && has_digit(word) && !is_range(word, after) ? 1
                                                                                             : 0;
}

std::size_t get_word_length(std::string_view text) {
  std::size_t end = 0;
  while (end < std::min(text.size(), max_word_bytes)) {
    auto [character_class, length] = classify_character(text.substr(end));
    if (character_class == CharacterClass::whitespace) break;
    if (character_class == CharacterClass::punctuation)
      length = count_joining_bytes(text.substr(0, end), text.substr(end, max_word_bytes));
    if (length == 0) break;
    end += length;
  }
  return end;
}

bool ends_sentence(const Document& document, std::string_view next) {
  const auto word_count = document.words.size();
  if (!is_one_of(document.get_word(word_count - 1), ". ! ? 。") || is_lower(next.front()))
    return false;
  return !is_one_of(document.get_word(word_count - 2),
                    "v ver vers rev no inc ltd co corp e.g i.e incl st");
}

}  // namespace

float TagProbabilities::get_version_probability() const {
  return (*this)[Tag::introduced] + (*this)[Tag::fixed] + (*this)[Tag::last_affected] +
         (*this)[Tag::exact];
}

Span Document::get_byte_span(Span word_span) const {
  return {words[word_span.begin].bytes.begin, words[word_span.end - 1].bytes.end};
}

std::string_view Document::get_text(Span word_span) const {
  const auto bytes = get_byte_span(word_span);
  return text.substr(bytes.begin, bytes.end - bytes.begin);
}

std::string_view Document::get_word(std::size_t word_index) const {
  return word_index < words.size() ? std::string_view(words[word_index].lower) : "";
}

bool Document::is_attached(std::size_t word_index) const {
  return word_index > 0 && word_index < words.size() &&
         words[word_index - 1].bytes.end == words[word_index].bytes.begin;
}

Document parse_document(std::string_view text) {
  Document document{text};
  bool starts_line = true;
  std::size_t sentence = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const auto rest = text.substr(offset);
    if (const auto markup = match_markup(rest)) {
      using enum Markup::Effect;
      const Span bytes{offset, offset + markup->length};
      if (markup->effect == punctuation) {
        document.words.push_back({bytes, std::string(markup->character), true,
                                  std::exchange(starts_line, false), sentence});
      }
      starts_line |= markup->effect == line_break || markup->effect == paragraph_break;
      if (markup->effect == paragraph_break && !document.words.empty())
        sentence = document.words.back().sentence + 1;
      offset = bytes.end;
      continue;
    }
    auto [character_class, length] = classify_character(rest);
    if (character_class == CharacterClass::letter) length = get_word_length(rest);
    if (character_class != CharacterClass::whitespace) {
      if (ends_sentence(document, rest)) ++sentence;
      document.words.push_back({{offset, offset + length},
                                to_lower(rest.substr(0, length)),
                                character_class == CharacterClass::punctuation,
                                starts_line,
                                sentence});
    }
    starts_line =
        character_class == CharacterClass::whitespace && (starts_line || rest.front() == '\n');
    offset += length;
  }
  return document;
}

bool is_dotted_version(std::string_view word) {
  constexpr std::size_t longest_prefix = 4;
  const auto digit = word.find_first_of("0123456789");
  const auto dot = word.find_first_not_of("0123456789", digit);
  if (digit > longest_prefix || dot == npos || word[dot] != '.' || dot + 1 == word.size())
    return false;
  const auto minor = word.substr(dot + 1, word.find('.', dot + 1) - dot - 1);
  return !minor.empty() && (is_digit(minor.front()) || is_one_of(minor, "x X *"));
}

bool has_digit(std::string_view word) { return std::ranges::any_of(word, is_digit); }

bool is_one_of(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (auto offset = list.find(word); offset != npos; offset = list.find(word, offset + 1)) {
    const auto end = offset + word.size();
    if ((offset == 0 || list[offset - 1] == ' ') && (end == list.size() || list[end] == ' '))
      return true;
  }
  return false;
}

}  // namespace vulnlore::extract
