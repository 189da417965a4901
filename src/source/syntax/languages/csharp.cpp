#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "source/syntax/c_lexer.hpp"
#include "source/syntax/grammar.hpp"
#include "source/syntax/languages/languages.hpp"
#include "source/syntax/masking.hpp"

extern "C" const TSLanguage* tree_sitter_c_sharp();

namespace vulnlore::syntax {
namespace {

std::vector<CategoryRule> make_csharp_rules() {
  using enum NodeCategory;
  return {
      {function,
       "method_declaration constructor_declaration destructor_declaration operator_declaration "
       "conversion_operator_declaration local_function_statement accessor_declaration"},
      {lambda, "lambda_expression anonymous_method_expression"},
      {container,
       "class_declaration struct_declaration record_declaration interface_declaration "
       "property_declaration event_declaration"},
      {parameters, "parameter_list"},
      {list, "argument_list initializer_expression"},
      {block, "block"},
      {declaration, "local_declaration_statement"},
      {statement,
       "expression_statement try_statement using_statement lock_statement fixed_statement "
       "unsafe_statement checked_statement labeled_statement yield_statement"},
      {branch, "if_statement"},
      {conditional, "conditional_expression"},
      {selection, "switch_statement switch_expression"},
      {case_label, "switch_section switch_expression_arm"},
      {loop, "for_statement foreach_statement while_statement do_statement"},
      {handler, "catch_clause"},
      {jump, "break_statement continue_statement goto_statement"},
      {exit, "return_statement throw_statement"},
      {call, "invocation_expression object_creation_expression"},
      {subscript, "element_access_expression"},
      {cast, "cast_expression as_expression"},
      {name, "identifier"},
      {local,
       "variable_declarator.name parameter.name foreach_statement.left catch_declaration.name "
       "declaration_expression.name declaration_pattern.name implicit_parameter"},
      {member, "member_access_expression.name member_binding_expression.name argument.name"},
      {number, "integer_literal real_literal character_literal"},
      {string, "string_literal verbatim_string_literal raw_string_literal string_content"},
      {comment, "comment"},
  };
}

/// A C# 14 extension block parses as a constructor. Without its header and braces, its members
/// belong to the enclosing class.
void mask_extension_blocks(std::string& text, std::span<const CToken> tokens, const char* base) {
  const auto mask_tokens = [&](std::size_t first, std::size_t last) {
    mask_code(text, tokens[first].text.data() - base, tokens[last].text.data() + 1 - base);
  };
  std::vector<bool> opens_extension;
  std::optional<std::size_t> header;
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    const auto token = tokens[index].text;
    const auto next = tokens[index + 1].text;
    if (token == "extension" && tokens[index].starts_line && (next == "(" || next == "<"))
      header = index;
    if (token == ";") header.reset();
    if (token == "{") {
      if (header) mask_tokens(*header, index);
      opens_extension.push_back(std::exchange(header, {}).has_value());
    } else if (token == "}" && !opens_extension.empty()) {
      if (opens_extension.back()) mask_tokens(index, index);
      opens_extension.pop_back();
    }
  }
}

/// Masks the `=` of C# 14's compound assignment operators, which the grammar rejects.
void mask_compound_operators(std::string& text) {
  constexpr std::size_t max_operator_bytes = 24;
  for (const auto offset : find_words(text, "operator")) {
    auto name = std::string_view(text).substr(offset, max_operator_bytes);
    name = trim_whitespace(name.substr(0, name.find('(')));
    const auto symbol = name.substr(name.find_last_not_of("+-*/%&|^<>=!") + 1);
    if (symbol.ends_with('=') && symbol != "==" && symbol != "!=" && symbol != "<=" &&
        symbol != ">=") {
      mask_code(text, offset + name.size() - 1, offset + name.size());
    }
  }
}

void rewrite_csharp(TSNode root, std::string& text) {
  select_csharp_branches(root, text);
  if (ts_node_has_error(root)) mask_compound_operators(text);
  const auto offsets = find_words(text, "extension");
  if (std::ranges::any_of(offsets, [&](std::size_t offset) {
        const auto next = skip_spaces(text, offset + std::string_view("extension").size());
        return text[next] == '(' || text[next] == '<';
      })) {
    const auto original = text;
    mask_extension_blocks(text, tokenize_c(original), original.data());
  }
}

}  // namespace

std::vector<Language> make_csharp_languages() {
  return {{.id = "csharp",
           .display_name = "C#",
           .family = "csharp",
           .extensions = "cs",
           .grammar = tree_sitter_c_sharp,
           .rules = make_csharp_rules(),
           .import_kinds = "using_directive extern_alias_directive namespace_declaration "
                           "file_scoped_namespace_declaration preproc_region preproc_endregion "
                           "preproc_pragma preproc_nullable",
           .rewrite = rewrite_csharp}};
}

}  // namespace vulnlore::syntax
