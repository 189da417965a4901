#include "scan/branch/scope_tokens.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::branch {
namespace {

using syntax::NodeCategory;

/// Returns "" for a token that a formatter may add or remove.
std::string_view normalize_token(std::string_view text, NodeCategory category) {
  static const WordSet separators("{ } , ;");
  static const WordSet declarators("var let const");
  text = trim_whitespace(text);
  if (category == NodeCategory::quote) return text.substr(0, text.find_first_of("'\""));
  if (category == NodeCategory::string) {
    const bool is_quoted =
        text.size() > 2 && text.front() == text.back() && text.find_first_of("'\"") == 0;
    return is_quoted ? text.substr(1, text.size() - 2) : text;
  }
  if (separators.contains(text)) return "";
  return declarators.contains(text) ? "var" : text;
}

void add_file_tokens(const ComparisonSide& side, std::size_t file_index,
                     const DeclarationMap& renamed_globals, std::vector<Scope>& scopes) {
  const auto& file = side.files[file_index];
  const auto& source = file.source;
  std::vector<std::size_t> owners(source.nodes.size(), side.functions.size() + file_index);
  for (std::size_t i = 0; i < source.functions.size(); ++i) {
    const auto& function = source.functions[i];
    auto& scope = scopes[file.first_function + i];
    scope = {.file = file_index, .function = file.first_function + i, .locals = {function.name}};
    if (function.kind != syntax::UnitKind::function) continue;
    std::fill_n(owners.begin() + function.nodes.begin, function.nodes.size(), *scope.function);
  }
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const auto& node = source.nodes[i];
    if (node.category == NodeCategory::local && scopes[owners[i]].function) {
      scopes[owners[i]].locals.insert(source.get_text(node.bytes));
    }
  }
  std::vector<syntax::Range> branches;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const auto& node = source.nodes[i];
    while (!branches.empty() && !branches.back().contains(node.bytes)) branches.pop_back();
    if (node.category == NodeCategory::branch) branches.push_back(node.bytes);
    if (!syntax::is_code(node.category)) continue;
    const auto text = normalize_token(source.get_text(node.bytes), node.category);
    if (text.empty()) continue;
    auto& scope = scopes[owners[i]];
    const bool is_name = syntax::is_identifier(node.category);
    const auto renamed = is_name ? renamed_globals.find(text) : renamed_globals.end();
    scope.tokens.push_back(
        {.text = text,
         .bytes = node.bytes,
         .line = source.get_line_number(node.bytes.begin),
         .is_local =
             is_name && node.category != NodeCategory::member && scope.locals.contains(text),
         .branch_offset = branches.empty() ? std::nullopt : std::optional(branches.back().begin),
         .hash = renamed != renamed_globals.end() ? renamed->second : hash_bytes(text)});
  }
}

}  // namespace

std::vector<Scope> collect_scopes(const ComparisonSide& side,
                                  const DeclarationMap& renamed_globals) {
  std::vector<Scope> scopes(side.functions.size() + side.files.size());
  for (std::size_t i = 0; i < side.files.size(); ++i) {
    scopes[side.functions.size() + i].file = i;
    add_file_tokens(side, i, renamed_globals, scopes);
  }
  return scopes;
}

}  // namespace vulnlore::branch
