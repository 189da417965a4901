#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/ir/constructs.hpp"
#include "source/syntax/syntax_tree.hpp"

namespace vulnlore::ir {

/// Index into a syntax tree.
using NodeId = std::uint32_t;
constexpr NodeId no_node = UINT32_MAX;

/// A syntax tree seen through its language's construct table. Every function accepts `no_node`.
class TreeView {
 public:
  TreeView(const syntax::SyntaxTree& tree, std::string_view text, const ConstructTable& table)
      : tree_(tree), text_(text), table_(table) {}

  [[nodiscard]] std::size_t size() const { return tree_.size(); }
  [[nodiscard]] const syntax::TreeNode& get_node(NodeId node) const {
    return node == no_node ? absent_node_ : tree_[node];
  }
  [[nodiscard]] const KindInfo& get_kind_info(NodeId node) const {
    // Error nodes have a kind beyond the table, and count as groups like kind 0.
    const auto kind = get_node(node).kind;
    return table_.kinds[kind < table_.kinds.size() ? kind : 0];
  }
  [[nodiscard]] Construct get_construct(NodeId node) const {
    return node == no_node ? Construct::ignored : get_kind_info(node).construct;
  }
  [[nodiscard]] std::string_view get_text(std::uint32_t begin, std::uint32_t end) const {
    return begin < end && begin < text_.size() ? text_.substr(begin, end - begin) : "";
  }
  [[nodiscard]] std::string_view get_text(NodeId node) const {
    return get_text(get_node(node).begin, get_node(node).end);
  }
  /// Returns the text of `node` that precedes its descendant `inner`.
  [[nodiscard]] std::string_view get_prefix(NodeId node, NodeId inner) const {
    return get_text(get_node(node).begin, get_node(inner).begin);
  }

  /// Returns the named children that are not ignored.
  [[nodiscard]] std::vector<NodeId> get_children(NodeId node) const;
  /// Returns the first child with the role at `role_index` of the node's construct.
  [[nodiscard]] NodeId find_role(NodeId node, std::size_t role_index) const;
  /// Returns `child` and its later siblings that fill the same field.
  [[nodiscard]] std::vector<NodeId> get_field_siblings(NodeId parent, NodeId child) const;
  /// Descends through wrappers, and through groups that have one child.
  [[nodiscard]] NodeId skip_wrappers(NodeId node) const;

 private:
  [[nodiscard]] bool is_visible(NodeId node) const;
  [[nodiscard]] NodeId find_child(NodeId node, Selector selector) const;

  const syntax::SyntaxTree& tree_;
  std::string_view text_;
  const ConstructTable& table_;
  syntax::TreeNode absent_node_;
};

}  // namespace vulnlore::ir
