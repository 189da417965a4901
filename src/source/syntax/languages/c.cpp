#include "source/syntax/languages/languages.hpp"

extern "C" const TSLanguage* tree_sitter_c();
extern "C" const TSLanguage* tree_sitter_cpp();

namespace vulnlore::syntax {
namespace {

/// Covers function bodies only: functions are located before the grammar is used (c_outline.hpp).
std::vector<CategoryRule> make_c_rules() {
  using enum NodeCategory;
  return {
      {lambda, "lambda_expression"},
      {list, "argument_list initializer_list enumerator_list"},
      {block, "compound_statement"},
      {declaration, "declaration type_definition alias_declaration using_declaration"},
      {statement, "expression_statement try_statement labeled_statement co_yield_statement"},
      {branch, "if_statement"},
      {conditional, "conditional_expression"},
      {selection, "switch_statement"},
      {case_label, "case_statement"},
      {loop, "for_statement for_range_loop while_statement do_statement"},
      {handler, "catch_clause seh_except_clause"},
      {jump, "break_statement continue_statement goto_statement"},
      {exit, "return_statement co_return_statement throw_statement"},
      {call, "call_expression new_expression"},
      {subscript, "subscript_expression"},
      {cast, "cast_expression"},
      {name, "identifier statement_identifier"},
      {local,
       "declaration.declarator init_declarator.declarator pointer_declarator.declarator "
       "array_declarator.declarator parameter_declaration.declarator for_range_loop.declarator "
       "optional_parameter_declaration.declarator reference_declarator.* "
       "parenthesized_declarator.* structured_binding_declarator.* labeled_statement.label"},
      {member, "field_identifier qualified_identifier.name"},
      {type_name, "type_identifier namespace_identifier"},
      {number, "number_literal char_literal"},
      {string, "string_literal raw_string_literal"},
      {comment, "comment"},
  };
}

}  // namespace

std::vector<Language> make_c_languages() {
  return {{.id = "c",
           .display_name = "C",
           .family = "c",
           .extensions = "c h",
           .grammar = tree_sitter_c,
           .rules = make_c_rules(),
           .has_preprocessor = true},
          {.id = "cpp",
           .display_name = "C++",
           .family = "c",
           .extensions = "C H cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc tpp cppm ixx",
           .grammar = tree_sitter_cpp,
           .rules = make_c_rules(),
           .has_preprocessor = true}};
}

}  // namespace vulnlore::syntax
