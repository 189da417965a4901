#pragma once

#include <fmt/format.h>

#include <charconv>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace vulnlore {

/// Encodes every byte as "%XX", except ASCII letters, digits and `safe_characters`.
inline std::string encode_percent(std::string_view text, std::string_view safe_characters) {
  std::string encoded;
  for (const char c : text) {
    if (is_letter(c) || is_digit(c) || safe_characters.contains(c)) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

/// Decodes each "%XX" in `text`, and keeps any other percent sign.
inline std::string decode_percent(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = text[i];
    if (byte == '%' && i + 2 < text.size()) {
      const auto digits = text.substr(i + 1, 2);
      if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end()) i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

}  // namespace vulnlore
