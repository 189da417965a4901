#include <algorithm>
#include <cstdint>

#include "source/syntax/grammar.hpp"
#include "source/syntax/languages/languages.hpp"
#include "source/syntax/masking.hpp"

extern "C" const TSLanguage* tree_sitter_javascript();
extern "C" const TSLanguage* tree_sitter_typescript();
extern "C" const TSLanguage* tree_sitter_tsx();

namespace vulnlore::syntax {
namespace {

std::vector<CategoryRule> make_javascript_rules() {
  using enum NodeCategory;
  return {
      {function,
       "function_declaration generator_function_declaration method_definition function_expression "
       "generator_function arrow_function"},
      {container, "class_declaration abstract_class_declaration class internal_module"},
      {binding,
       "variable_declarator pair assignment_expression field_definition public_field_definition"},
      {annotation, "decorator"},
      {parameters, "formal_parameters"},
      {list, "arguments array object object_pattern"},
      {block, "statement_block"},
      {declaration, "lexical_declaration variable_declaration"},
      {statement, "expression_statement try_statement labeled_statement with_statement"},
      {branch, "if_statement"},
      {conditional, "ternary_expression"},
      {selection, "switch_statement"},
      {case_label, "switch_case switch_default"},
      {loop, "for_statement for_in_statement while_statement do_statement"},
      {handler, "catch_clause"},
      {jump, "break_statement continue_statement"},
      {exit, "return_statement throw_statement"},
      {call, "call_expression new_expression"},
      {subscript, "subscript_expression"},
      {cast, "as_expression"},
      {name, "identifier"},
      {local,
       "variable_declarator.name formal_parameters.* required_parameter.pattern rest_pattern.* "
       "optional_parameter.pattern assignment_pattern.left array_pattern.* pair_pattern.value "
       "arrow_function.parameter catch_clause.parameter for_in_statement.left"},
      {member,
       "property_identifier private_property_identifier shorthand_property_identifier "
       "shorthand_property_identifier_pattern"},
      {type_name, "type_identifier"},
      {number, "number"},
      {string, "string string_fragment regex jsx_text"},
      {comment, "comment html_comment"},
  };
}

/// True for `'use strict'`, `export * from 'a'` and `const a = require('a')`.
bool is_javascript_import(TSNode node, std::string_view text) {
  const std::string_view kind = ts_node_type(node);
  if (kind == "export_statement") return !ts_node_is_null(find_field(node, "source"));
  const bool is_declaration = kind == "lexical_declaration" || kind == "variable_declaration";
  if (!is_declaration && kind != "expression_statement") return false;
  for (std::uint32_t index = 0; index < ts_node_named_child_count(node); ++index) {
    auto value = ts_node_named_child(node, index);
    if (is_declaration) value = find_field(value, "value");
    if (has_kind(value, "member_expression")) value = find_field(value, "object");
    if (!is_declaration && has_kind(value, "string")) continue;
    if (!has_kind(value, "call_expression") ||
        get_node_text(find_field(value, "function"), text) != "require" ||
        !has_kind(ts_node_named_child(find_field(value, "arguments"), 0), "string")) {
      return false;
    }
  }
  return true;
}

/// The grammar rejects type arguments and `[]` after `import("module").Name`, so the `import(...)`
/// becomes one identifier.
void rewrite_typescript(TSNode root, std::string& text) {
  constexpr std::size_t max_import_bytes = 300;
  if (!ts_node_has_error(root)) return;
  for (const auto begin : find_words(text, "import")) {
    const auto rest = std::string_view(text).substr(begin, max_import_bytes);
    const auto close = rest.find_first_of(")\n");
    if (!rest.starts_with("import(") || close == std::string_view::npos ||
        !rest.substr(close).starts_with(").")) {
      continue;
    }
    const auto member = rest.substr(close + 2);
    const auto* next = std::ranges::find_if_not(member, is_identifier_byte);
    // `import("module").then(...)` is an expression, which the grammar accepts.
    if (next == member.end() || *next != '(') text.replace(begin, close + 1, close + 1, '_');
  }
}

}  // namespace

std::vector<Language> make_javascript_languages() {
  const Language javascript{.id = "javascript",
                            .display_name = "JavaScript",
                            .family = "javascript",
                            .extensions = "js jsx mjs cjs",
                            .interpreters = "node nodejs zx",
                            .grammar = tree_sitter_javascript,
                            .rules = make_javascript_rules(),
                            .import_kinds = "import_statement hash_bang_line",
                            .is_import = is_javascript_import,
                            .fallback_dialect = "flow"};

  auto typescript = javascript;
  typescript.id = "typescript";
  typescript.display_name = "TypeScript";
  typescript.extensions = "ts mts cts";
  typescript.interpreters = "ts-node tsx deno bun";
  typescript.grammar = tree_sitter_typescript;
  typescript.rewrite = rewrite_typescript;
  typescript.fallback_dialect = "";

  auto tsx = typescript;
  tsx.extensions = "tsx";
  tsx.interpreters = "";
  tsx.grammar = tree_sitter_tsx;

  auto flow = tsx;
  flow.id = javascript.id;
  flow.display_name = javascript.display_name;
  flow.extensions = "";
  flow.dialect = "flow";
  flow.rewrite = rewrite_flow;

  const auto make_component = [&](std::string_view extension, const TemplateSyntax& markup) {
    auto component = javascript;
    component.extensions = extension;
    component.interpreters = "";
    component.markup = &markup;
    return component;
  };
  return {javascript,
          typescript,
          tsx,
          flow,
          make_component("vue", get_vue_syntax()),
          make_component("svelte", get_svelte_syntax())};
}

}  // namespace vulnlore::syntax
