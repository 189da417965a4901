#pragma once

// A parsed file. The syntax trees of its functions are flattened into one array, so the tree is
// traversed once and every later analysis is a loop over that array.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/interval.hpp"
#include "source/syntax/language.hpp"
#include "source/syntax/node_category.hpp"

namespace vulnlore::syntax {

/// A half-open range of byte offsets or node indices.
using Range = Interval<std::uint32_t>;

struct Node {
  Range bytes;
  /// The grammar's symbol id; 0 for a token that was not passed to the grammar.
  std::uint16_t kind = 0;
  std::uint16_t depth = 0;
  NodeCategory category = NodeCategory::other;
};

enum class UnitKind : std::uint8_t { function, top_level, template_block };

/// The value of the `kind` field in results: "function", "top_level" or "template".
std::string_view get_kind_name(UnitKind kind);

/// The units that parsing yields: only functions, or all kinds.
enum class Units : std::uint8_t { functions, all };

/// The values of `Function::name` for units without a name in the source.
constexpr std::string_view anonymous_name = "(anonymous)";
constexpr std::string_view top_level_name = "(top level)";
constexpr std::string_view template_name = "(template)";

/// A unit of code: a function, or a piece of top-level code or of a template.
struct Function {
  std::string name;
  /// The names of the enclosing classes and functions, joined by dots.
  std::string scope;
  Range bytes;
  Range parameter_bytes;
  Range nodes;
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  bool is_nested = false;
  /// True for a callback that is named by its route or event.
  bool is_handler = false;
  UnitKind kind = UnitKind::function;
};

/// The reason that a file's function list may be incomplete, in increasing severity.
enum class ParseStatus : std::uint8_t { ok, macros, syntax_errors, unbalanced_braces };

std::string_view describe_parse_status(ParseStatus status);

struct ParsedFile {
  /// The decoded UTF-8 text.
  std::string text;
  const Language* language = nullptr;
  /// The byte offset of each line.
  std::vector<std::uint32_t> line_offsets;
  /// The nodes in preorder. With `Units::all`, the tree of the whole file, then the tokens of
  /// a component's markup; otherwise only the subtrees of the functions.
  std::vector<Node> nodes;
  /// The units, sorted by start offset, so a function directly precedes its nested functions.
  std::vector<Function> functions;
  ParseStatus status = ParseStatus::ok;

  [[nodiscard]] std::string_view get_text(Range bytes) const {
    return std::string_view(text).substr(bytes.begin, bytes.size());
  }
  [[nodiscard]] std::span<const Node> get_nodes(const Function& function) const {
    return std::span(nodes).subspan(function.nodes.begin, function.nodes.size());
  }
  /// The functions nested at any depth in `function`, which must be an element of `functions`.
  [[nodiscard]] std::span<const Function> get_nested_functions(const Function& function) const;
  /// The 1-based line number of the byte at `offset`.
  [[nodiscard]] std::uint32_t get_line_number(std::uint32_t offset) const;
  /// The text of `function`, including the indentation of its first line.
  [[nodiscard]] std::string_view get_indented_text(const Function& function) const;
};

/// Returns "outer.name", without the dot if either part is empty.
std::string qualify_name(std::string_view outer, std::string_view name);

}  // namespace vulnlore::syntax
