#pragma once

// The tree-sitter wrapper: parses text into a tree, and flattens a tree into categorized nodes.

#include <tree_sitter/api.h>

#include <algorithm>
#include <bitset>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "base/handle.hpp"
#include "source/syntax/parse_table.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

using Tree = Handle<TSTree, ts_tree_delete>;

inline Range get_node_bytes(TSNode node) {
  return {ts_node_start_byte(node), ts_node_end_byte(node)};
}

/// Returns a null node if `node` has no child in `field`.
inline TSNode find_field(TSNode node, std::string_view field) {
  return ts_node_child_by_field_name(node, field.data(), field.size());
}

/// Returns an empty range if `node` has no child in `field`.
inline Range get_field_bytes(TSNode node, std::string_view field) {
  const auto child = find_field(node, field);
  return ts_node_is_null(child) ? Range{} : get_node_bytes(child);
}

inline std::string_view get_node_text(TSNode node, std::string_view text) {
  const auto bytes = get_node_bytes(node);
  return text.substr(bytes.begin, bytes.size());
}

/// True if `node` is not null and its kind name equals `kind`.
inline bool has_kind(TSNode node, std::string_view kind) {
  return !ts_node_is_null(node) && ts_node_type(node) == kind;
}

/// Returns the children of `node` in linear time; a loop over `ts_node_child` is quadratic.
std::vector<TSNode> list_children(TSNode node);

/// An iterative depth-first cursor over a subtree.
class TreeCursor {
 public:
  explicit TreeCursor(TSNode root) : cursor_(ts_tree_cursor_new(root)) {}
  TreeCursor(const TreeCursor&) = delete;
  TreeCursor& operator=(const TreeCursor&) = delete;
  ~TreeCursor() { ts_tree_cursor_delete(&cursor_); }

  [[nodiscard]] TSNode get_node() const { return ts_tree_cursor_current_node(&cursor_); }
  [[nodiscard]] TSFieldId get_field() const { return ts_tree_cursor_current_field_id(&cursor_); }
  [[nodiscard]] std::uint16_t get_depth() const { return depth_; }

  /// Moves to the first child. Returns false for a leaf.
  bool goto_first_child();
  /// Moves to the next node after the current subtree. Returns false at the end of the traversal.
  bool skip_subtree();

 private:
  TSTreeCursor cursor_;
  std::uint16_t depth_ = 0;
};

/// A node that may define a function or a container, with its index in the flattened node array.
struct Definition {
  TSNode node;
  std::uint32_t index;
  /// The parent's index; equal to `index` for the root.
  std::uint32_t parent;
};

struct FlattenOptions {
  /// `byte_offset` is added to each node's byte range, and `depth` to its depth.
  std::uint32_t byte_offset = 0;
  std::uint16_t depth = 0;
  /// Called before each node with its depth. If it returns true, the node's subtree is omitted.
  std::function<bool(TSNode, std::uint16_t)> visit_node;
};

/// A language's category rules, resolved to the symbol and field ids of its grammar.
class Grammar {
 public:
  static const Grammar& get_instance(const Language& language);

  /// `old_tree` is the edited tree of a previous version; its unchanged subtrees are reused.
  [[nodiscard]] Tree parse_text(std::string_view text, const TSTree* old_tree = nullptr) const {
    return parse_text(text, {}, old_tree);
  }
  /// Parses only the sorted byte `ranges` of `text`. Node offsets remain relative to `text`.
  [[nodiscard]] Tree parse_text(std::string_view text, std::span<const Range> ranges,
                                const TSTree* old_tree = nullptr) const;

  [[nodiscard]] NodeCategory get_category(TSNode node) const {
    return get_category(ts_node_symbol(node));
  }

  [[nodiscard]] bool has_category(NodeCategory category) const {
    return used_categories_.test(static_cast<std::size_t>(category));
  }

  [[nodiscard]] bool has_block_callbacks() const { return has_block_callbacks_; }

  /// True if the kind of `node` is in `Language::import_kinds`.
  [[nodiscard]] bool is_import_kind(TSNode node) const {
    return std::ranges::contains(import_kinds_, ts_node_symbol(node));
  }

  /// Appends the subtree of `root` to `nodes`, and returns the definitions in it.
  std::vector<Definition> flatten_tree(TSNode root, const FlattenOptions& options,
                                       std::vector<Node>& nodes) const;

 private:
  struct ChildRule {
    NodeCategory category;
    /// The child's field id; 0 matches any field.
    TSFieldId field = 0;
    /// The child's symbol id; 0 matches any node of category `name`.
    TSSymbol kind = 0;
  };

  explicit Grammar(const Language& language);
  [[nodiscard]] TSSymbol find_kind(std::string_view name) const;
  void add_rule(NodeCategory category, std::string_view entry);
  [[nodiscard]] NodeCategory get_category(TSSymbol kind) const {
    return kind < categories_.size() ? categories_[kind] : NodeCategory::other;
  }
  [[nodiscard]] NodeCategory get_child_category(TSSymbol parent, TSSymbol kind,
                                                const TreeCursor& cursor) const;

  UnpackedLanguage unpacked_;
  const TSLanguage* language_ = unpacked_.get();
  std::bitset<UINT8_MAX> used_categories_;
  std::vector<NodeCategory> categories_;
  std::vector<std::vector<ChildRule>> child_rules_;
  /// The category (keyword or symbol) of a leaf that matches no rule.
  std::vector<NodeCategory> leaf_categories_;
  std::vector<TSSymbol> import_kinds_;
  bool has_block_callbacks_;
};

}  // namespace vulnlore::syntax
