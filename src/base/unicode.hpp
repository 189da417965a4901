#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace vulnlore {

constexpr char32_t replacement_character = 0xFFFD;

struct Character {
  char32_t code = 0;
  /// The length of the UTF-8 sequence in bytes.
  std::size_t size = 0;

  /// False for a byte that is not UTF-8. An encoded replacement character has three bytes.
  [[nodiscard]] bool is_valid() const { return code != replacement_character || size > 1; }
};

/// Decodes the character at byte `offset`. An invalid byte yields `replacement_character`.
Character decode_character(std::string_view text, std::size_t offset);
void append_utf8(char32_t code, std::string& text);

/// Calls `visit(character, bytes)` for each character of `text`.
void for_each_character(std::string_view text, auto visit) {
  for (std::size_t offset = 0; offset < text.size();) {
    const auto character = decode_character(text, offset);
    visit(character, text.substr(offset, character.size));
    offset += character.size;
  }
}

constexpr bool is_continuation_byte(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// True for characters that can control a terminal or reorder text: categories Cc, Cf, Zl and Zp.
bool is_control_character(char32_t code);
/// Tests the Unicode White_Space property.
bool is_whitespace(char32_t code);
/// True for Unicode punctuation and for all ASCII symbols.
bool is_punctuation(char32_t code);

}  // namespace vulnlore
