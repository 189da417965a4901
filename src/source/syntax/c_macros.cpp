#include "source/syntax/c_macros.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::syntax {
namespace {

bool contains_any_word(std::string_view macro, const WordSet& words) {
  bool found = false;
  for_each_word(macro, [&](std::string_view word) { found |= words.contains(to_lower(word)); });
  return found;
}

bool is_attribute_macro(std::string_view macro) {
  static const WordSet words(
      "acquire acquires align aligned api attr attribute availability available deprecated dll "
      "export extern format guarded inline noinline nonnull nodiscard printf public requires "
      "alloc malloc noreturn nothrow sanitize scanf section target template unused visibility "
      "warn");
  return macro.starts_with('_') || contains_any_word(macro, words);
}

bool is_statement_macro(std::string_view macro) {
  static const WordSet words(
      "begin declare decls define diagnostic end gadget implement namespace object pop pragma push "
      "restore");
  return contains_any_word(macro, words);
}

}  // namespace

bool is_macro_name(std::string_view word) {
  return word.starts_with("__") || (word.size() > 1 && std::ranges::none_of(word, is_lower)) ||
         (word.size() > 2 && word.starts_with('_') && is_upper(word[1]) && word.ends_with('_'));
}

bool is_operand_keyword(std::string_view word) {
  static const WordSet words(
      "__attribute__ __attribute __declspec __pragma _Pragma alignas _Alignas _Atomic asm __asm "
      "__asm__ decltype explicit noexcept requires throw typeof __typeof __typeof__ sizeof");
  return words.contains(word);
}

bool is_qualifier(std::string_view text) {
  static const WordSet words("const volatile override final noexcept throw try & &&");
  return words.contains(text);
}

std::size_t skip_leading_macros(const BracketedTokens& tokens, std::size_t first,
                                std::size_t name) {
  auto start = first;
  for (auto index = tokens.get_next_index(first); index <= name;
       index = tokens.get_next_index(index)) {
    const auto previous = tokens[index - 1].text;
    const bool is_incomplete = is_c_keyword(previous) || previous.find_first_of("*&,<>]") == 0;
    if (tokens[index].follows_blank_line && !is_incomplete) start = index;
  }
  for (auto index = start; index < name && tokens[index].is_word();) {
    const auto word = tokens[index].text;
    const bool is_call = tokens.has_text(index + 1, "(");
    if (is_c_keyword(word) || (!is_call && !is_macro_name(word))) break;
    index = is_call ? tokens.get_next_index(index + 1) : index + 1;
    if (index > name || !tokens[index].starts_line) continue;

    const bool only_pointers_follow =
        index == name || tokens.has_text(index, "*") || tokens.has_text(index, "&");
    const bool is_return_type = only_pointers_follow && !is_macro_name(tokens[name].text) &&
                                !tokens.has_text(name + 1, "::") && !tokens.has_text(name, "~");
    const bool is_statement = is_statement_macro(word) || (is_call && !is_attribute_macro(word));
    if (is_statement && !is_return_type) start = index;
  }
  return start;
}

}  // namespace vulnlore::syntax
