#include "base/words.hpp"
#include "source/syntax/grammar.hpp"
#include "source/syntax/languages/languages.hpp"

extern "C" const TSLanguage* tree_sitter_php();

namespace vulnlore::syntax {
namespace {

std::vector<CategoryRule> make_php_rules() {
  using enum NodeCategory;
  return {
      {function, "function_definition method_declaration anonymous_function property_hook"},
      {lambda, "arrow_function"},
      {container, "class_declaration trait_declaration enum_declaration property_declaration"},
      {parameters, "formal_parameters"},
      {list, "arguments array_creation_expression"},
      {block, "compound_statement colon_block"},
      {declaration, "global_declaration function_static_declaration"},
      {statement, "expression_statement echo_statement unset_statement try_statement"},
      {branch, "if_statement else_if_clause"},
      {conditional, "conditional_expression"},
      {selection, "switch_statement match_expression"},
      {case_label, "case_statement default_statement match_conditional_expression"},
      {loop, "for_statement foreach_statement while_statement do_statement"},
      {handler, "catch_clause"},
      {jump, "break_statement continue_statement goto_statement"},
      {exit, "return_statement throw_expression"},
      {call,
       "function_call_expression member_call_expression nullsafe_member_call_expression "
       "scoped_call_expression object_creation_expression"},
      {subscript, "subscript_expression"},
      {cast, "cast_expression"},
      {name, "variable_name"},
      {local,
       "simple_parameter.name variadic_parameter.name assignment_expression.left pair.* "
       "catch_clause.name list_literal.*"},
      {member, "name"},
      {number, "integer float"},
      {string, "string string_content nowdoc_body text"},
      {comment, "comment"},
  };
}

/// True for `declare(...)`, and for an `include` or `require` whose path has no variable.
bool is_php_import(TSNode node, std::string_view text) {
  static const WordSet include_kinds(
      "include_expression include_once_expression require_expression require_once_expression");
  if (has_kind(node, "declare_statement")) return !get_node_text(node, text).contains('{');
  return has_kind(node, "expression_statement") && ts_node_named_child_count(node) > 0 &&
         include_kinds.contains(ts_node_type(ts_node_named_child(node, 0))) &&
         !get_node_text(node, text).contains('$');
}

}  // namespace

std::vector<Language> make_php_languages() {
  return {{.id = "php",
           .display_name = "PHP",
           .family = "php",
           .extensions = "php phtml php3 php4 php5 php7",
           .interpreters = "php php-cgi",
           .grammar = tree_sitter_php,
           .rules = make_php_rules(),
           .import_kinds = "php_tag php_end_tag namespace_definition namespace_use_declaration",
           .is_import = is_php_import}};
}

}  // namespace vulnlore::syntax
