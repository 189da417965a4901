#include <algorithm>

#include "base/words.hpp"
#include "source/syntax/grammar.hpp"
#include "source/syntax/languages/languages.hpp"
#include "source/syntax/masking.hpp"

extern "C" const TSLanguage* tree_sitter_go();

namespace vulnlore::syntax {
namespace {

std::vector<CategoryRule> make_go_rules() {
  using enum NodeCategory;
  return {
      {function, "function_declaration method_declaration func_literal"},
      {parameters, "parameter_list"},
      {list, "argument_list literal_value"},
      {block, "block"},
      {declaration, "var_declaration const_declaration short_var_declaration type_declaration"},
      {statement,
       "expression_statement assignment_statement inc_statement dec_statement go_statement "
       "defer_statement send_statement labeled_statement"},
      {branch, "if_statement"},
      {selection, "expression_switch_statement type_switch_statement select_statement"},
      {case_label, "expression_case type_case communication_case default_case"},
      {loop, "for_statement"},
      {jump, "break_statement continue_statement goto_statement fallthrough_statement"},
      {exit, "return_statement"},
      {call, "call_expression"},
      {subscript, "index_expression slice_expression"},
      {cast, "type_assertion_expression type_conversion_expression"},
      {name, "identifier"},
      {local,
       "parameter_declaration.name variadic_parameter_declaration.name var_spec.name "
       "const_spec.name"},
      {member, "field_identifier"},
      {type_name, "type_identifier package_identifier"},
      {number, "int_literal float_literal imaginary_literal rune_literal"},
      {string, "interpreted_string_literal raw_string_literal"},
      {comment, "comment"},
  };
}

/// The grammar accepts only a type as the operand of `new`; since Go 1.26 it may be an expression.
/// Renaming `new` to `New` makes the grammar parse an ordinary call.
void rewrite_go(TSNode root, std::string& text) {
  static const WordSet type_keywords("struct interface func chan");
  if (!ts_node_has_error(root)) return;
  for (const auto offset : find_words(text, "new")) {
    constexpr std::size_t max_type_bytes = 200;
    auto operand = std::string_view(text).substr(offset + 3, max_type_bytes);
    if (!operand.starts_with('(')) continue;
    operand = operand.substr(1, operand.find(')') - 1);
    const auto brace = operand.find('{');
    const bool is_literal = brace != std::string_view::npos &&
                            !type_keywords.contains(get_identifier_before(
                                operand, operand.find_last_not_of(' ', brace - 1) + 1));
    const auto first_word =
        operand.substr(0, std::ranges::find_if_not(operand, is_letter) - operand.begin());
    const bool starts_with_type = operand.starts_with('[') || operand.starts_with("*[") ||
                                  first_word == "map" || type_keywords.contains(first_word);
    if (is_literal || !starts_with_type) text[offset] = 'N';
  }
}

}  // namespace

std::vector<Language> make_go_languages() {
  return {{.id = "go",
           .display_name = "Go",
           .family = "go",
           .extensions = "go",
           .grammar = tree_sitter_go,
           .rules = make_go_rules(),
           .import_kinds = "package_clause import_declaration",
           .rewrite = rewrite_go}};
}

}  // namespace vulnlore::syntax
