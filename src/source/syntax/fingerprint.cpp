#include "source/syntax/fingerprint.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace vulnlore::syntax {
namespace {

using LocalIndices = std::unordered_map<std::string_view, std::uint64_t>;

LocalIndices index_locals(const ParsedFile& source, const Function& function) {
  // Top-level names are visible to other units, so they are not normalized as locals.
  if (function.kind != UnitKind::function) return {};
  LocalIndices indices = {{function.name, 0}};
  // After Python's `global x`, an assignment to `x` does not declare a local variable.
  std::unordered_set<std::string_view> global_names;
  bool in_declaration = false;
  for (const auto& node : source.get_nodes(function)) {
    if (is_statement(node.category)) in_declaration = node.category == NodeCategory::declaration;
    const auto text = source.get_text(node.bytes);
    if (node.category == NodeCategory::member && in_declaration &&
        source.language->is_indentation_sensitive) {
      global_names.insert(text);
    }
    if (node.category == NodeCategory::local && !global_names.contains(text)) {
      indices.try_emplace(text, indices.size());
    }
  }
  return indices;
}

/// Ignores carriage returns, so that a multi-line string has the same hash with LF and CRLF line
/// endings.
std::uint64_t hash_string(std::string_view text) {
  if (!text.contains('\r')) return hash_bytes(text);
  std::string normalized(text);
  std::erase(normalized, '\r');
  return hash_bytes(normalized);
}

std::uint64_t hash_token(std::string_view text, NodeCategory category, const LocalIndices& locals) {
  if (category == NodeCategory::name || category == NodeCategory::local) {
    if (const auto local = locals.find(text); local != locals.end()) return local->second;
  }
  if (category == NodeCategory::quote) return hash_bytes(text.substr(0, text.find_first_of("'\"")));
  return hash_string(text);
}

}  // namespace

std::vector<NormalizedToken> normalize_tokens(const ParsedFile& source, const Function& function,
                                              NestedFunctions nested) {
  const auto locals = index_locals(source, function);
  const auto nodes = source.get_nodes(function);
  auto nested_functions = nested == NestedFunctions::excluded
                              ? source.get_nested_functions(function)
                              : std::span<const Function>();
  std::vector<NormalizedToken> tokens;
  // The end offsets of the open lists, used to drop trailing commas.
  std::vector<std::uint32_t> list_ends;
  std::uint64_t indentation = 0;
  bool follows_comma = false;

  for (const auto& node : nodes) {
    while (!nested_functions.empty() && nested_functions.front().bytes.end <= node.bytes.begin)
      nested_functions = nested_functions.subspan(1);
    if (!nested_functions.empty() && nested_functions.front().bytes.contains(node.bytes)) continue;
    if (node.category == NodeCategory::list || node.category == NodeCategory::parameters) {
      list_ends.push_back(node.bytes.end);
    } else if (is_statement(node.category) && source.language->is_indentation_sensitive) {
      indentation = node.depth - nodes.front().depth;
    } else if (is_code(node.category)) {
      if (!list_ends.empty() && list_ends.back() <= node.bytes.end) {
        list_ends.pop_back();
        if (follows_comma) tokens.pop_back();
      }
      const auto text = source.get_text(node.bytes);
      const auto hash = hash_token(text, node.category, locals);
      tokens.push_back(
          {hash + (std::exchange(indentation, 0) << 32U), node.bytes.begin, hash < locals.size()});
      follows_comma = text == ",";
    }
  }
  return tokens;
}

std::uint64_t compute_fingerprint(const ParsedFile& source, const Function& function,
                                  NestedFunctions nested) {
  std::vector<std::uint64_t> hashes;
  for (const auto& token : normalize_tokens(source, function, nested)) hashes.push_back(token.hash);
  const auto nodes = source.get_nodes(function);
  const auto& language = *source.language;
  // A newline after JavaScript's `return` splits the same tokens into two statements.
  if (nested == NestedFunctions::included && !language.has_preprocessor &&
      !language.is_indentation_sensitive) {
    hashes.push_back(std::ranges::count_if(nodes, is_statement, &Node::category));
  }
  // TypeScript decorators and Rust attributes precede the function's nodes.
  if (!nodes.empty() && function.bytes.begin < nodes.front().bytes.begin) {
    const auto annotations = source.get_text({function.bytes.begin, nodes.front().bytes.begin});
    hashes.push_back(hash_bytes(remove_whitespace(annotations)));
  }
  return hash_bytes({reinterpret_cast<const char*>(hashes.data()), std::span(hashes).size_bytes()});
}

std::uint64_t compute_signature(const ParsedFile& source, const Function& function) {
  auto bytes = function.parameter_bytes;
  if (function.kind != UnitKind::function) {
    const bool is_one_line = function.start_line == function.end_line;
    bytes = {function.bytes.begin,
             is_one_line ? function.bytes.end : source.line_offsets[function.start_line]};
  }
  std::uint64_t hash = 0;
  for (const auto& node : source.get_nodes(function)) {
    if (node.bytes.begin >= bytes.end) break;
    if (node.bytes.begin < bytes.begin) continue;
    if (is_code(node.category) && node.category != NodeCategory::local) {
      hash = hash_bytes(source.get_text(node.bytes), hash);
    }
  }
  return hash;
}

}  // namespace vulnlore::syntax
