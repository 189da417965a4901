#pragma once

#include <cstdint>

namespace vulnlore::syntax {

/// The language-independent category of a syntax node.
enum class NodeCategory : std::uint8_t {
  other,

  /// A function definition. `TreeDefinitions::classify_node` decides whether an anonymous
  /// function is listed.
  function,
  /// A lambda, which is part of the enclosing function unless it is a handler.
  lambda,
  /// A class, module or similar scope, whose name qualifies its functions.
  container,
  /// The parent of a definition and its decorators.
  decorated,
  /// An attribute or decorator that precedes a definition as its sibling.
  annotation,
  /// An assignment that names its function value: `handler = () => {}`.
  binding,
  parameters,
  /// A comma-separated list in which a trailing comma has no effect.
  list,
  block,
  declaration,
  statement,
  branch,
  /// A conditional expression: `a ? b : c`.
  conditional,
  /// A switch or match statement.
  selection,
  case_label,
  loop,
  handler,
  /// A break, continue or goto statement.
  jump,
  /// A return or throw statement.
  exit,
  call,
  subscript,
  cast,
  /// An output expression of a template that is HTML-escaped.
  escaped_output,
  /// An output expression of a template that is not escaped.
  raw_output,

  // The remaining categories are tokens: their child nodes are not visited.
  name,
  /// The declaration of a parameter or a local variable.
  local,
  /// A field, method or keyword argument name; never resolved to a local variable.
  member,
  type_name,
  keyword,
  symbol,
  number,
  string,
  /// The opening or closing delimiter of a string with child nodes.
  quote,
  docstring,
  comment,
};

constexpr bool is_token(NodeCategory category) { return category >= NodeCategory::name; }

/// True for tokens other than comments and docstrings.
constexpr bool is_code(NodeCategory category) {
  return is_token(category) && category < NodeCategory::docstring;
}

constexpr bool is_identifier(NodeCategory category) {
  return category >= NodeCategory::name && category <= NodeCategory::type_name;
}

constexpr bool is_statement(NodeCategory category) {
  return category >= NodeCategory::declaration && category <= NodeCategory::exit &&
         category != NodeCategory::conditional;
}

}  // namespace vulnlore::syntax
