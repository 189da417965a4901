#include "source/syntax/languages/languages.hpp"

extern "C" const TSLanguage* tree_sitter_java();

namespace vulnlore::syntax {
namespace {

std::vector<CategoryRule> make_java_rules() {
  using enum NodeCategory;
  return {
      {function, "method_declaration constructor_declaration compact_constructor_declaration"},
      {lambda, "lambda_expression"},
      {container,
       "class_declaration interface_declaration enum_declaration record_declaration "
       "annotation_type_declaration enum_constant"},
      {parameters, "formal_parameters"},
      {list, "argument_list array_initializer element_value_array_initializer"},
      {block, "block constructor_body"},
      {declaration, "local_variable_declaration field_declaration"},
      {statement,
       "expression_statement assert_statement synchronized_statement try_statement "
       "try_with_resources_statement labeled_statement explicit_constructor_invocation"},
      {branch, "if_statement"},
      {conditional, "ternary_expression"},
      {selection, "switch_expression"},
      {case_label, "switch_label"},
      {loop, "for_statement enhanced_for_statement while_statement do_statement"},
      {handler, "catch_clause"},
      {jump, "break_statement continue_statement yield_statement"},
      {exit, "return_statement throw_statement"},
      {call, "method_invocation object_creation_expression"},
      {subscript, "array_access"},
      {cast, "cast_expression"},
      {name, "identifier"},
      {local,
       "variable_declarator.name formal_parameter.name catch_formal_parameter.name resource.name "
       "enhanced_for_statement.name lambda_expression.parameters inferred_parameters.* "
       "instanceof_expression.name type_pattern.* record_pattern_component.* labeled_statement.*"},
      {member, "field_access.field method_invocation.name element_value_pair.key"},
      {type_name, "type_identifier"},
      {number,
       "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal "
       "decimal_floating_point_literal hex_floating_point_literal character_literal"},
      {string, "string_literal"},
      {comment, "line_comment block_comment"},
  };
}

}  // namespace

std::vector<Language> make_java_languages() {
  return {{.id = "java",
           .display_name = "Java",
           .family = "java",
           .extensions = "java",
           .grammar = tree_sitter_java,
           .rules = make_java_rules(),
           .import_kinds = "package_declaration import_declaration"}};
}

}  // namespace vulnlore::syntax
