#include "analysis/ir/tree_view.hpp"

namespace vulnlore::ir {

bool TreeView::is_visible(NodeId node) const {
  const auto construct = get_construct(node);
  return tree_[node].is_named && construct != Construct::ignored &&
         construct != Construct::heredoc_body;
}

std::vector<NodeId> TreeView::get_children(NodeId node) const {
  std::vector<NodeId> children;
  if (node == no_node) return children;
  for (auto child = node + 1; child < tree_[node].subtree_end; child = tree_[child].subtree_end) {
    if (is_visible(child)) children.push_back(child);
  }
  return children;
}

NodeId TreeView::find_child(NodeId node, Selector selector) const {
  using enum Selector::Method;
  if (selector.method == position && selector.argument < 0) {
    const auto children = get_children(node);
    const auto index = std::ssize(children) + selector.argument;
    return index < 0 ? no_node : children[index];
  }
  std::int32_t index = 0;
  for (auto child = node + 1; child < tree_[node].subtree_end; child = tree_[child].subtree_end) {
    const bool is_match = selector.method == field ? tree_[child].field == selector.argument
                          : selector.method == kind
                              ? tree_[child].kind == selector.argument
                              : is_visible(child) && index++ == selector.argument;
    if (is_match) return child;
  }
  return no_node;
}

NodeId TreeView::find_role(NodeId node, std::size_t role_index) const {
  if (node == no_node) return no_node;
  for (const auto selector : get_kind_info(node).roles[role_index]) {
    if (const auto child = find_child(node, selector); child != no_node) return child;
  }
  return no_node;
}

std::vector<NodeId> TreeView::get_field_siblings(NodeId parent, NodeId child) const {
  if (child == no_node) return {};
  std::vector<NodeId> siblings = {child};
  const std::uint16_t field = tree_[child].field;
  for (auto next = tree_[child].subtree_end; field != 0 && next < tree_[parent].subtree_end;
       next = tree_[next].subtree_end) {
    if (tree_[next].field == field && tree_[next].is_named) siblings.push_back(next);
  }
  return siblings;
}

NodeId TreeView::skip_wrappers(NodeId node) const {
  while (true) {
    const auto construct = get_construct(node);
    auto inner = no_node;
    if (construct == Construct::wrapper) inner = find_role(node, 0);
    if (construct == Construct::group) {
      const auto children = get_children(node);
      if (children.size() == 1) inner = children.front();
    }
    if (inner == no_node) return node;
    node = inner;
  }
}

}  // namespace vulnlore::ir
