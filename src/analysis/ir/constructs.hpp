#pragma once

// Maps each grammar's node kinds to the constructs that lowering knows. A language adds a table
// here, and no analysis.

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "source/syntax/language.hpp"

namespace vulnlore::ir {

/// The comments list each construct's roles, in the order of `ConstructRule::roles`.
enum class Construct : std::uint8_t {
  /// The default: evaluates its children and yields the last one's value.
  group,
  ignored,
  /// A group whose children are statements.
  block,
  statement,
  /// (operand): evaluates to, or assigns to, its operand alone.
  wrapper,
  identifier,
  self,
  /// A number, Boolean or null.
  constant,
  /// A string literal, with `text` fragments and interpolated expressions as children.
  string,
  text,
  heredoc_start,
  heredoc_body,
  /// (object, name)
  member,
  /// (object, key)
  subscript,
  /// (callee, arguments)
  call,
  /// (receiver, name, arguments, block)
  method_call,
  /// (type, arguments, initializer)
  construction,
  /// A statement or operator that is lowered as a call to `ConstructRule::roles`.
  intrinsic,
  /// (name, tokens)
  macro,
  /// (target, value, operator, type)
  assignment,
  /// (type): its children are declarators.
  declaration,
  /// (target, value, type)
  declarator,
  /// (left, right, operator)
  binary,
  /// (operand)
  unary,
  /// (value, type, target)
  cast,
  /// (condition, consequence, alternative, initializer)
  conditional,
  negated_conditional,
  /// Runs zero or more times.
  loop,
  /// (target, iterable, body, type)
  for_each,
  /// (element): its other children are `for_each` clauses and filters.
  comprehension,
  /// (subject)
  selection,
  /// (label)
  case_clause,
  handler,
  return_statement,
  throw_statement,
  jump,
  /// (condition)
  assertion,
  /// (name, parameters, body, return type, receiver)
  function,
  lambda,
  /// (target, type, default value)
  parameter,
  /// (name, body, parameters, base)
  class_definition,
  base_list,
  /// (name, arguments)
  annotation,
  annotation_list,
  /// (key, value): the key is an expression. Without a key it is a wrapper.
  pair,
  /// (key, value): the key is a name.
  named_pair,
  /// An object entry whose key and variable have the same name: `{name}`.
  shorthand,
  /// (type, body)
  aggregate,
  /// (module, clause)
  import_statement,
  /// (name, alias)
  import_specifier,
  /// (declaration, module)
  export_statement,
  php_tag,
};

/// Selects a child node.
struct Selector {
  enum class Method : std::uint8_t { field, kind, position };

  Method method = Method::field;
  /// A field ID, a kind ID, or a position among the named children (negative from the end).
  std::int32_t argument = 0;
};

struct KindInfo {
  Construct construct = Construct::group;
  /// Alternatives for each role.
  std::array<std::vector<Selector>, 5> roles;
  /// The callee of an intrinsic.
  std::string_view name;
};

/// Language semantics that the node kinds do not show.
struct LanguageTraits {
  /// A method reads fields without `this`.
  bool has_implicit_fields = false;
  /// A named function does not see the variables around its definition.
  bool has_isolated_functions = false;
  /// A function returns the value of its last expression.
  bool has_implicit_return = false;
  /// Assignment never declares a variable, and a variable keeps its declared type.
  bool has_static_types = false;
  /// A call may write through any pointer argument, and memory accesses are unchecked.
  bool has_raw_pointers = false;
  /// Name of the constructor method; empty if constructors have the class name.
  std::string_view constructor_name;
};

struct ConstructTable {
  LanguageTraits traits;
  /// Indexed by kind ID.
  std::vector<KindInfo> kinds;
};

const ConstructTable& get_construct_table(const syntax::Language& language);

}  // namespace vulnlore::ir
