#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/words.hpp"
#include "source/syntax/grammar.hpp"
#include "source/syntax/languages/languages.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/masking.hpp"

extern "C" const TSLanguage* tree_sitter_rust();

namespace vulnlore::syntax {
namespace {

std::vector<CategoryRule> make_rust_rules() {
  using enum NodeCategory;
  return {
      {function, "function_item"},
      {lambda, "closure_expression"},
      {container, "impl_item trait_item mod_item"},
      {annotation, "attribute_item"},
      {parameters, "parameters"},
      {list, "arguments array_expression field_initializer_list"},
      {block, "block"},
      {declaration, "let_declaration const_item use_declaration"},
      {statement, "expression_statement"},
      {branch, "if_expression"},
      {selection, "match_expression"},
      {case_label, "match_arm"},
      {loop, "for_expression while_expression loop_expression"},
      {jump, "break_expression continue_expression"},
      {exit, "return_expression"},
      {call, "call_expression macro_invocation"},
      {subscript, "index_expression"},
      {cast, "type_cast_expression"},
      {name, "identifier"},
      {local,
       "let_declaration.pattern parameter.pattern for_expression.pattern closure_parameters.* "
       "tuple_pattern.* mut_pattern.* ref_pattern.*"},
      {member, "field_identifier shorthand_field_identifier scoped_identifier.*"},
      {type_name, "type_identifier"},
      {number, "integer_literal float_literal char_literal"},
      {string, "string_literal raw_string_literal"},
      {comment, "line_comment block_comment"},
  };
}

/// True for `#[cfg(test)]`, which would otherwise be a unit outside its test module.
bool is_rust_import(TSNode node, std::string_view text) {
  return has_kind(node, "attribute_item") && get_node_text(node, text) == "#[cfg(test)]";
}

/// Masks all of a macro invocation except the functions in it and the headers of their `impl`,
/// `trait` and `mod` blocks. The grammar parses the arguments of a macro only as a token tree.
class MacroUnwrapper {
 public:
  explicit MacroUnwrapper(std::string& text) : text_(text) {}

  void unwrap_invocation(TSNode invocation) {
    kept_.clear();
    const auto arguments = ts_node_child(invocation, ts_node_child_count(invocation) - 1);
    if (find_words(get_node_text(invocation, text_), "fn").empty()) return;
    if (!find_items(arguments, 0)) return;
    auto begin = ts_node_start_byte(invocation);
    std::ranges::sort(kept_, {}, &Range::begin);
    for (const auto range : kept_) {
      mask_code(text_, begin, range.begin);
      begin = range.end;
    }
    mask_code(text_, begin, ts_node_end_byte(invocation));
  }

 private:
  /// Adds the byte ranges of the items in `tree` to `kept_`. Returns true if `tree` has a function.
  bool find_items(TSNode tree, std::size_t depth) {
    static const WordSet block_keywords("impl trait mod");
    if (depth > max_scope_depth) throw FileSkipped::make_depth_error();
    bool has_function = false;
    std::optional<std::uint32_t> item_begin;
    std::string_view keyword;
    for (const auto child : list_children(tree)) {
      const auto bytes = get_node_bytes(child);
      const auto token = get_node_text(child, text_);
      const bool is_tree = has_kind(child, "token_tree");
      const bool is_body = is_tree && token.starts_with('{');
      if (ts_node_is_extra(child) || bytes.begin == ts_node_start_byte(tree)) continue;
      if (!item_begin) item_begin = bytes.begin;
      if (keyword.empty() && !is_tree && !is_item_prefix(token)) keyword = token;

      if (is_body && keyword == "fn") {
        kept_.push_back({*item_begin, bytes.end});
        has_function = true;
      } else if (is_tree && keyword != "fn" && keyword != "macro_rules" &&
                 find_items(child, depth + 1)) {
        has_function = true;
        if (is_body && block_keywords.contains(keyword)) {
          kept_.push_back({*item_begin, bytes.begin + 1});
          kept_.push_back({bytes.end - 1, bytes.end});
        }
      }
      if (is_body || token == ";" ||
          (token == "," && keyword != "fn" && !block_keywords.contains(keyword))) {
        item_begin.reset();
        keyword = "";
      }
    }
    return has_function;
  }

  /// True for the tokens of attributes and qualifiers.
  static bool is_item_prefix(std::string_view token) {
    static const WordSet prefixes("# ! pub const async unsafe extern default");
    return prefixes.contains(token) || token.starts_with('"');
  }

  std::string& text_;
  std::vector<Range> kept_;
};

void rewrite_rust(TSNode root, std::string& text) {
  MacroUnwrapper unwrapper(text);
  TreeCursor cursor(root);
  for (bool has_node = true; has_node;) {
    const auto node = cursor.get_node();
    const bool is_invocation = has_kind(node, "macro_invocation");
    if (is_invocation) unwrapper.unwrap_invocation(node);
    const bool is_leaf =
        is_invocation || has_kind(node, "function_item") || has_kind(node, "macro_definition");
    has_node = (!is_leaf && cursor.goto_first_child()) || cursor.skip_subtree();
  }
}

}  // namespace

std::vector<Language> make_rust_languages() {
  return {{.id = "rust",
           .display_name = "Rust",
           .family = "rust",
           .extensions = "rs",
           .grammar = tree_sitter_rust,
           .rules = make_rust_rules(),
           .import_kinds = "use_declaration extern_crate_declaration mod_item inner_attribute_item",
           .is_import = is_rust_import,
           .rewrite = rewrite_rust,
           .test_scope = "tests"}};
}

}  // namespace vulnlore::syntax
