#include "base/words.hpp"
#include "source/syntax/grammar.hpp"
#include "source/syntax/languages/languages.hpp"
#include "source/syntax/masking.hpp"

extern "C" const TSLanguage* tree_sitter_ruby();

namespace vulnlore::syntax {
namespace {

std::vector<CategoryRule> make_ruby_rules() {
  using enum NodeCategory;
  return {
      {function, "method singleton_method"},
      {lambda, "lambda do_block block"},
      {container, "class module"},
      {parameters, "method_parameters"},
      {list, "argument_list array hash"},
      {block, "body_statement then else do"},
      {branch, "if unless elsif if_modifier unless_modifier"},
      {conditional, "conditional"},
      {selection, "case case_match"},
      {case_label, "when in_clause"},
      {loop, "while until for while_modifier until_modifier"},
      {handler, "rescue rescue_modifier"},
      {jump, "break next redo retry"},
      {exit, "return"},
      {call, "call"},
      {subscript, "element_reference"},
      {name, "identifier"},
      {local,
       "method_parameters.* block_parameters.* lambda_parameters.* optional_parameter.name "
       "splat_parameter.name hash_splat_parameter.name block_parameter.name assignment.left "
       "left_assignment_list.* exception_variable.*"},
      {member, "call.method instance_variable class_variable simple_symbol hash_key_symbol"},
      {type_name, "constant"},
      {number, "integer float"},
      {string, "string_content heredoc_content"},
      {comment, "comment"},
  };
}

/// True for a `require` of a literal path.
bool is_ruby_import(TSNode node, std::string_view text) {
  if (!has_kind(node, "call")) return false;
  const auto call = get_node_text(node, text);
  const auto arguments = find_field(node, "arguments");
  return (call.starts_with("require ") || call.starts_with("require(") ||
          call.starts_with("require_relative")) &&
         !ts_node_is_null(arguments) && has_kind(ts_node_named_child(arguments, 0), "string") &&
         !call.contains("#{");
}

/// The grammar parses `list<<item` as the start of a heredoc. `>>` has the same precedence.
void rewrite_ruby(TSNode /*root*/, std::string& text) {
  for (auto offset = text.find("<<", 1); offset != std::string::npos;
       offset = text.find("<<", offset + 2)) {
    const auto operand = get_identifier_before(text, offset);
    const bool follows_bracket = text[offset - 1] == ')' || text[offset - 1] == ']';
    const char next = text[offset + 2];
    const bool starts_tag = is_identifier_byte(next) || next == '"' || next == '\'';
    if (!starts_tag || operand == "class" || (operand.empty() && !follows_bracket)) continue;
    // After a method name, `<<` does start a heredoc: `puts<<TEXT`.
    static const WordSet heredoc_methods(
        "print puts eval class_eval module_eval instance_eval return raise warn");
    const auto begin = offset - operand.size();
    const bool is_method =
        heredoc_methods.contains(operand) ||
        (begin > 0 && text[begin - 1] == '.' && is_upper(next) && is_upper(text[offset + 3]));
    if (!is_method) text.replace(offset, 2, ">>");
  }
}

}  // namespace

std::vector<Language> make_ruby_languages() {
  return {{.id = "ruby",
           .display_name = "Ruby",
           .family = "ruby",
           .extensions = "rb rake ru jbuilder",
           .interpreters = "ruby jruby",
           .grammar = tree_sitter_ruby,
           .rules = make_ruby_rules(),
           .is_import = is_ruby_import,
           .rewrite = rewrite_ruby,
           .has_block_callbacks = true}};
}

}  // namespace vulnlore::syntax
