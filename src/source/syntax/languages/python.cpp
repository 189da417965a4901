#include "source/syntax/languages/languages.hpp"

extern "C" const TSLanguage* tree_sitter_python();

namespace vulnlore::syntax {
namespace {

std::vector<CategoryRule> make_python_rules() {
  using enum NodeCategory;
  return {
      {function, "function_definition"},
      {lambda, "lambda"},
      {container, "class_definition"},
      {decorated, "decorated_definition"},
      {parameters, "parameters"},
      {list, "argument_list list set dictionary"},
      {block, "block"},
      {declaration, "import_statement import_from_statement global_statement nonlocal_statement"},
      {statement,
       "expression_statement assert_statement delete_statement pass_statement print_statement "
       "exec_statement try_statement with_statement else_clause finally_clause"},
      {branch, "if_statement elif_clause"},
      {conditional, "conditional_expression if_clause"},
      {selection, "match_statement"},
      {case_label, "case_clause"},
      {loop, "for_statement while_statement for_in_clause"},
      {handler, "except_clause except_group_clause"},
      {jump, "break_statement continue_statement"},
      {exit, "return_statement raise_statement"},
      {call, "call"},
      {subscript, "subscript"},
      {name, "identifier"},
      {local,
       "parameters.* lambda_parameters.* typed_parameter.* default_parameter.name "
       "typed_default_parameter.name list_splat_pattern.* dictionary_splat_pattern.* "
       "assignment.left for_statement.left for_in_clause.left pattern_list.* tuple_pattern.* "
       "list_pattern.* as_pattern_target.* named_expression.name"},
      {member, "attribute.attribute keyword_argument.name global_statement.* nonlocal_statement.*"},
      {number, "integer float"},
      {string, "string_content"},
      {quote, "string_start string_end"},
      {docstring, "expression_statement>string"},
      {comment, "comment line_continuation"},
  };
}

}  // namespace

std::vector<Language> make_python_languages() {
  const Language python{
      .id = "python",
      .display_name = "Python",
      .family = "python",
      .extensions = "py pyw",
      .interpreters = "python pypy uv",
      .grammar = tree_sitter_python,
      .rules = make_python_rules(),
      .import_kinds = "import_statement import_from_statement future_import_statement",
      .is_indentation_sensitive = true};
  auto notebook = python;
  notebook.extensions = "ipynb";
  notebook.interpreters = "";
  notebook.is_notebook = true;
  return {python, notebook};
}

}  // namespace vulnlore::syntax
