#pragma once

// The syntax tree of a whole file with its field names, for analyses that need more than the
// tokens of each function. It has the named nodes, and the anonymous ones that fill a field.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/syntax/parsed_file.hpp"

struct TSNode;

namespace vulnlore::syntax {

struct TreeNode {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// Index of the first node that is not a descendant.
  std::uint32_t subtree_end = 0;
  /// 1-based line of `begin`.
  std::uint32_t line = 0;
  std::uint16_t kind = 0;
  /// 0 if the node fills no field of its parent.
  std::uint16_t field : 15 = 0;
  bool is_named : 1 = true;
};

/// Nodes in preorder. There is one root, except in C and C++, which have one for each function
/// body.
using SyntaxTree = std::vector<TreeNode>;

/// Parses `text` as `parse_source` does, and fills `tree` from the same parse. Only a language with
/// markup gets units other than functions.
ParsedFile parse_source_with_tree(std::string text, const Language& language, SyntaxTree& tree);

/// Appends the subtree of `root` to `tree`, with its offsets increased by `byte_offset`.
void append_syntax_tree(const TSNode& root, std::uint32_t byte_offset,
                        std::span<const std::uint32_t> line_offsets, SyntaxTree& tree);

/// Returns the number of node kinds in the grammar of `language`.
std::uint16_t get_kind_count(const Language& language);
/// Returns 0 if the grammar has no named node `name`.
std::uint16_t find_kind_id(const Language& language, std::string_view name);
/// Returns 0 if the grammar has no field `name`.
std::uint16_t find_field_id(const Language& language, std::string_view name);

}  // namespace vulnlore::syntax
