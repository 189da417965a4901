#include "source/syntax/c_brackets.hpp"

#include "source/syntax/limits.hpp"

namespace vulnlore::syntax {

BracketedTokens::BracketedTokens(std::span<const CToken> tokens, const PreprocessorVariant& variant)
    : tokens_(tokens), token_indices_(variant.token_indices), closers_(size()) {
  std::vector<std::uint32_t> open_brackets;
  const auto close_bracket = [&](std::string_view opener, std::uint32_t index) {
    if (open_brackets.empty() || !has_text(open_brackets.back(), opener)) return false;
    closers_[open_brackets.back()] = index;
    open_brackets.pop_back();
    return true;
  };
  // Braces take precedence over other brackets, so an unmatched parenthesis cannot extend to the
  // end of the file.
  const auto pop_until_brace = [&] {
    while (!open_brackets.empty() && !has_text(open_brackets.back(), "{")) open_brackets.pop_back();
  };

  for (std::uint32_t index = 0; index < size(); ++index) {
    const auto& token = (*this)[index];
    if (token.category != NodeCategory::symbol) continue;
    const char c = token.text.front();
    if (c == '(' || c == '[' || c == '{') {
      if (open_brackets.size() >= max_bracket_depth) throw FileSkipped::make_depth_error();
      open_brackets.push_back(index);
    } else if (c == ')' || c == ']') {
      close_bracket(c == ')' ? "(" : "[", index);
    } else if (c == '}') {
      pop_until_brace();
      if (!close_bracket("{", index)) has_balanced_braces_ = false;
    }
  }
  pop_until_brace();
  if (!open_brackets.empty()) has_balanced_braces_ = false;
}

std::optional<std::size_t> BracketedTokens::find_closer(std::size_t opener) const {
  if (opener >= size() || closers_[opener] == 0) return std::nullopt;
  return closers_[opener];
}

bool BracketedTokens::opens_template_arguments(std::size_t index) const {
  const auto& previous = (*this)[index - 1];
  const auto text = (*this)[index].text;
  // In a default argument, `= a < 1` with spaces around the `<` is a comparison.
  const bool is_spaced =
      previous.text.end() != text.begin() && text.end() != (*this)[index + 1].text.begin();
  const bool is_operand =
      (*this)[index + 1].category == NodeCategory::number || has_text(index + 1, "sizeof");
  return previous.is_word() && !(is_spaced && is_operand && has_text(index - 2, "="));
}

std::optional<std::size_t> BracketedTokens::skip_template_arguments(std::size_t opener) const {
  constexpr int max_lookahead = 500;
  if (!has_text(opener, "<")) return std::nullopt;
  // A `<` comparison among the arguments looks like a nested list; then the first `>` that ends a
  // line closes it.
  std::optional<std::size_t> first_line_final_closer;
  int depth = 0;
  auto index = opener;
  for (int step_count = 0; step_count < max_lookahead && index < size();
       ++step_count, index = get_next_index(index)) {
    if (has_text(index, ";") || has_text(index, "}")) break;
    if (has_text(index, "operator") && !has_text(index - 1, "::")) break;
    if (has_text(index, "{") && !has_text(get_next_index(index), ">") &&
        !has_text(get_next_index(index), ",") && !has_text(get_next_index(index), "::"))
      break;
    if (has_text(index, "<") && (index == opener || opens_template_arguments(index))) ++depth;
    if (!has_text(index, ">")) continue;
    if (--depth == 0) return index + 1;
    if (!first_line_final_closer && (*this)[index + 1].starts_line)
      first_line_final_closer = index + 1;
  }
  return first_line_final_closer;
}

}  // namespace vulnlore::syntax
