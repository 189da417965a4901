#pragma once

// Heuristics for macros, whose definitions are unknown without a build.

#include <cstddef>
#include <string_view>

#include "source/syntax/c_brackets.hpp"

namespace vulnlore::syntax {

/// True if `word` is uppercase or reserved for the implementation.
bool is_macro_name(std::string_view word);

/// True if the parentheses after `word` are not a parameter list: `__attribute__`, `decltype`.
bool is_operand_keyword(std::string_view word);

/// True if `text` may follow a parameter list: `const`, `override`, `&`.
bool is_qualifier(std::string_view text);

/// The token index at which a definition starts. Macros that expand to complete declarations have
/// no semicolon and so appear in its header, between the indices `first` and `name`.
std::size_t skip_leading_macros(const BracketedTokens& tokens, std::size_t first, std::size_t name);

}  // namespace vulnlore::syntax
