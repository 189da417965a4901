#include "base/unicode.hpp"

#include <utf8proc.h>

#include <array>

#include "base/text.hpp"

namespace vulnlore {

Character decode_character(std::string_view text, std::size_t offset) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + offset;
  if (*bytes < 0x80) return {*bytes, 1};
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(bytes, text.size() - offset, &code);
  if (size <= 0) return {replacement_character, 1};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(size)};
}

void append_utf8(char32_t code, std::string& text) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
}

bool is_control_character(char32_t code) {
  if (code < 0x7F) return code < ' ';
  const auto category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

bool is_whitespace(char32_t code) {
  if (code < 0xA0) return code == ' ' || (code >= '\t' && code <= '\r') || code == 0x85;
  const auto category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP;
}

bool is_punctuation(char32_t code) {
  if (code < 0x7F) return code > ' ' && !is_letter(code) && !is_digit(code);
  const auto category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

}  // namespace vulnlore
