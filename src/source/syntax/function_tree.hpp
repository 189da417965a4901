#pragma once

// A tree view of a function's flattened nodes, for structural analyses.

#include <cstdint>
#include <string_view>
#include <vector>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

/// The nodes of one function, excluding comments, nested functions and tokens not passed to the
/// grammar. Indices are in depth-first order, and there may be several roots.
class FunctionTree {
 public:
  using Index = std::uint32_t;

  FunctionTree(const ParsedFile& source, const Function& function);

  [[nodiscard]] const Language& get_language() const { return *source_.language; }
  [[nodiscard]] Index size() const { return nodes_.size(); }
  [[nodiscard]] Range get_bytes(Index node) const { return nodes_[node].bytes; }
  [[nodiscard]] NodeCategory get_category(Index node) const {
    return node < size() ? nodes_[node].category : NodeCategory::other;
  }
  /// Returns `other` for a root node.
  [[nodiscard]] NodeCategory get_parent_category(Index node) const {
    return parent_categories_[node];
  }
  [[nodiscard]] bool has_child(Index node, NodeCategory category) const;
  /// The index of the first node after the subtree of `node`.
  [[nodiscard]] Index get_subtree_end(Index node) const { return subtree_ends_[node]; }

  /// The text of the first token at or after `node`; empty if there is none.
  [[nodiscard]] std::string_view get_token(Index node) const;
  /// The text of the node directly before `node` if that is a token; otherwise empty.
  [[nodiscard]] std::string_view get_previous_token(Index node) const;
  [[nodiscard]] bool is_first_child(Index node) const {
    return node == 0 || get_subtree_end(node - 1) > node;
  }

  /// True for a labeled statement, `name: statement`.
  [[nodiscard]] bool is_label(Index node) const;
  /// True for a `default` label or the wildcard pattern `_`.
  [[nodiscard]] bool is_default(Index node) const;
  /// True for an executable statement; false for labels, clauses, docstrings and comprehensions.
  [[nodiscard]] bool is_executable(Index node) const;

 private:
  const ParsedFile& source_;
  std::vector<Node> nodes_;
  std::vector<Index> subtree_ends_;
  std::vector<NodeCategory> parent_categories_;
  /// True if the grammar has no expression-statement node, as in Ruby.
  bool has_bare_expressions_;
};

}  // namespace vulnlore::syntax
