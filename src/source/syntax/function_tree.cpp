#include "source/syntax/function_tree.hpp"

#include <algorithm>

namespace vulnlore::syntax {

FunctionTree::FunctionTree(const ParsedFile& source, const Function& function)
    : source_(source),
      has_bare_expressions_(std::ranges::count(get_language().rules, NodeCategory::statement,
                                               &CategoryRule::category) == 0) {
  auto nested_functions = source.get_nested_functions(function);
  std::vector<Index> ancestors;
  nodes_.reserve(function.nodes.size());
  subtree_ends_.reserve(function.nodes.size());
  for (const auto& node : source.get_nodes(function)) {
    while (!nested_functions.empty() && nested_functions.front().bytes.end <= node.bytes.begin)
      nested_functions = nested_functions.subspan(1);
    if (!nested_functions.empty() && nested_functions.front().bytes.contains(node.bytes)) continue;
    if (node.kind == 0 || node.category == NodeCategory::comment) continue;
    for (; !ancestors.empty() && nodes_[ancestors.back()].depth >= node.depth;
         ancestors.pop_back()) {
      subtree_ends_[ancestors.back()] = size();
    }
    parent_categories_.push_back(ancestors.empty() ? NodeCategory::other
                                                   : get_category(ancestors.back()));
    ancestors.push_back(size());
    nodes_.push_back(node);
    subtree_ends_.push_back(0);
  }
  for (const auto node : ancestors) subtree_ends_[node] = size();
}

bool FunctionTree::has_child(Index node, NodeCategory category) const {
  auto child = node + 1;
  while (child < get_subtree_end(node) && get_category(child) != category)
    child = get_subtree_end(child);
  return child < get_subtree_end(node);
}

std::string_view FunctionTree::get_token(Index node) const {
  while (node < size() && !is_token(get_category(node))) ++node;
  return node < size() ? source_.get_text(get_bytes(node)) : "";
}

std::string_view FunctionTree::get_previous_token(Index node) const {
  return node > 0 && is_token(get_category(node - 1)) ? get_token(node - 1) : "";
}

bool FunctionTree::is_label(Index node) const {
  return get_category(node) == NodeCategory::statement && is_identifier(get_category(node + 1)) &&
         get_token(node + 2) == ":";
}

bool FunctionTree::is_default(Index node) const {
  if (get_token(node) == "default" || get_token(node) == "_") return true;
  return node + 2 < size() && get_token(node + 2) == "_" &&
         get_token(get_subtree_end(node + 2)) == ":";
}

bool FunctionTree::is_executable(Index node) const {
  using enum NodeCategory;
  switch (get_category(node)) {
    case branch:
    case selection:
    case jump:
    case exit:
      return true;
    case statement: {
      const auto first = get_token(node);
      const bool is_docstring =
          get_category(node + 1) == docstring && get_subtree_end(node) == node + 2;
      const bool is_wrapper = is_statement(get_category(node + 1)) &&
                              get_subtree_end(node + 1) + 1 >= get_subtree_end(node);
      return first != "else" && first != "finally" && !is_docstring && !is_wrapper &&
             !is_label(node);
    }
    case loop:
      return !get_language().is_indentation_sensitive || has_child(node, block);
    case call:
    case other:
    case name:
      return has_bare_expressions_ && get_parent_category(node) == block &&
             get_token(node) != "ensure";
    default:
      return false;
  }
}

}  // namespace vulnlore::syntax
