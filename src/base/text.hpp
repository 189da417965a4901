#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace vulnlore {

/// Uses git's heuristic: a NUL byte in the first 8,000 bytes.
bool is_binary(std::string_view bytes);

/// Makes untrusted `text` safe for a terminal by escaping control and bidirectional characters.
std::string escape_control_characters(std::string_view text);

/// Returns the terminal column count of `text`, which contains no control characters.
std::size_t get_display_width(std::string_view text);

std::string_view trim_whitespace(std::string_view text);
std::string remove_whitespace(std::string_view text);
/// `from` must not be empty.
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string_view> split_text(std::string_view text, char separator);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
/// Converts ASCII letters only.
std::string to_lower(std::string_view text);

/// Returns "1 file" or "12,345 files". `plural` defaults to `noun` followed by "s".
std::string format_count(std::size_t count, std::string_view noun, std::string_view plural = {});

}  // namespace vulnlore
