#include "source/syntax/syntax_tree.hpp"

#include <algorithm>

#include "source/syntax/grammar.hpp"

namespace vulnlore::syntax {

void append_syntax_tree(const TSNode& root, std::uint32_t byte_offset,
                        std::span<const std::uint32_t> line_offsets, SyntaxTree& tree) {
  std::vector<std::uint32_t> ancestors;
  auto line = static_cast<std::uint32_t>(std::ranges::upper_bound(line_offsets, byte_offset) -
                                         line_offsets.begin());
  TreeCursor cursor(root);
  for (bool has_node = true; has_node;) {
    for (; ancestors.size() > cursor.get_depth(); ancestors.pop_back()) {
      tree[ancestors.back()].subtree_end = tree.size();
    }
    const auto node = cursor.get_node();
    const bool is_named = ts_node_is_named(node);
    const auto field = cursor.get_field();
    if (is_named || field != 0) {
      const auto bytes = get_node_bytes(node);
      while (line < line_offsets.size() && line_offsets[line] <= bytes.begin + byte_offset) ++line;
      ancestors.push_back(tree.size());
      tree.push_back({.begin = bytes.begin + byte_offset,
                      .end = bytes.end + byte_offset,
                      .line = line,
                      .kind = ts_node_symbol(node),
                      .field = field,
                      .is_named = is_named});
    }
    has_node = (is_named && cursor.goto_first_child()) || cursor.skip_subtree();
  }
  for (const auto ancestor : ancestors) tree[ancestor].subtree_end = tree.size();
}

std::uint16_t get_kind_count(const Language& language) {
  return ts_language_symbol_count(language.grammar());
}

std::uint16_t find_kind_id(const Language& language, std::string_view name) {
  return ts_language_symbol_for_name(language.grammar(), name.data(), name.size(),
                                     /*is_named=*/true);
}

std::uint16_t find_field_id(const Language& language, std::string_view name) {
  return ts_language_field_id_for_name(language.grammar(), name.data(), name.size());
}

}  // namespace vulnlore::syntax
