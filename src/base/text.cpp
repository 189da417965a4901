#include "base/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <cstdint>

#include "base/unicode.hpp"

namespace vulnlore {

std::string escape_control_characters(std::string_view text) {
  std::string escaped;
  for_each_character(text, [&](Character character, std::string_view bytes) {
    if (!character.is_valid()) {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    } else if (is_control_character(character.code)) {
      escaped += fmt::format("\\u{:04x}", std::uint32_t{character.code});
    } else {
      escaped += bytes;
    }
  });
  return escaped;
}

std::size_t get_display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](Character character, std::string_view /*bytes*/) {
    width += character.is_valid() ? utf8proc_charwidth(character.code) : 1;
  });
  return width;
}

std::string_view trim_whitespace(std::string_view text) {
  constexpr std::string_view whitespace = " \t\r\n\f\v";
  const auto first = text.find_first_not_of(whitespace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(whitespace) - first + 1);
}

std::string remove_whitespace(std::string_view text) {
  std::string result(text);
  std::erase_if(result, [](unsigned char byte) { return byte <= ' '; });
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto offset = text.find(from); offset != std::string_view::npos; offset = text.find(from)) {
    result.append(text.substr(0, offset)).append(to);
    text.remove_prefix(offset + from.size());
  }
  return result.append(text);
}

bool is_binary(std::string_view bytes) {
  constexpr std::size_t probed_bytes = 8'000;
  return bytes.substr(0, probed_bytes).contains('\0');
}

std::vector<std::string_view> split_text(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

std::string format_count(std::size_t count, std::string_view noun, std::string_view plural) {
  const auto number = fmt::group_digits(count);
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", number, noun)
                        : fmt::format("{} {}", number, plural);
}

}  // namespace vulnlore
