#include "advisory/version/schemes.hpp"

#include "base/text.hpp"

namespace vulnlore::version {

bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_zero(std::string_view text) {
  return !text.empty() && text.find_first_not_of('0') == std::string_view::npos;
}

Order compare_numbers(std::string_view left, std::string_view right) {
  for (auto* number : {&left, &right}) consume_while(*number, [](char c) { return c == '0'; });
  return std::pair(left.size(), left) <=> std::pair(right.size(), right);
}

Order compare_words_then_numbers(std::string_view left, std::string_view right) {
  if (is_number(left) && is_number(right)) return compare_numbers(left, right);
  return std::pair(is_number(left), left) <=> std::pair(is_number(right), right);
}

std::vector<std::string> split_alphanumeric_runs(std::string_view text) {
  std::vector<std::string> tokens;
  while (true) {
    consume_while(text, [](char c) { return !is_digit(c) && !is_letter(c); });
    if (text.empty()) return tokens;
    tokens.emplace_back(consume_while(text, is_digit(text.front()) ? is_digit : is_letter));
  }
}

std::pair<std::string_view, std::string_view> split_once(std::string_view text, char separator) {
  const auto offset = text.find(separator);
  if (offset == std::string_view::npos) return {text, {}};
  return {text.substr(0, offset), text.substr(offset + 1)};
}

std::string_view strip_version_prefix(std::string_view text) {
  auto rest = trim_whitespace(text);
  const auto word = to_lower(consume_while(rest, is_letter));
  consume_while(rest, [](char c) { return c == '.' || c == ' '; });
  const bool is_version_prefix =
      word == "v" || word == "ver" || word == "version" || word == "build";
  return is_version_prefix && !rest.empty() && is_digit(rest.front()) ? rest
                                                                      : trim_whitespace(text);
}

}  // namespace vulnlore::version
