#pragma once

// Parses the tokens before a `{` or `;` outside function bodies. Macros are not expanded, so this
// relies on the structure of the declaration and on the convention that macro names are uppercase.

#include <cstddef>
#include <string>

#include "source/syntax/c_brackets.hpp"

namespace vulnlore::syntax {

/// A token sequence of the form `name(...)`.
struct Declarator {
  std::string name;
  /// The class qualifiers of `name`, joined by dots.
  std::string qualifier;
  /// The token index at which the qualified name starts.
  std::size_t first = 0;
  /// The token index of the parameter list's `(`.
  std::size_t parameters = 0;
  /// The token index after the declarator's last bracket.
  std::size_t end = 0;
};

struct DeclarationHeader {
  enum class BraceKind { none, function, scope };

  std::size_t first = 0;
  /// The token index of the terminating `{`, `}`, `;` or access specifier's `:`.
  std::size_t terminator = 0;
  /// The construct that the terminator opens, if it is `{`.
  BraceKind brace_kind = BraceKind::none;
  /// The most probable declarator; its name is empty if there is none. For a scope, only the name
  /// is set.
  Declarator declarator;
  /// True if the header uses C++-only syntax.
  bool is_cpp = false;
};

DeclarationHeader read_header(const BracketedTokens& tokens, std::size_t first);

}  // namespace vulnlore::syntax
