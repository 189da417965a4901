#include "scan/branch/renamed_globals.hpp"

#include <algorithm>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "source/diff/token_diff.hpp"

namespace vulnlore::branch {
namespace {

/// Returns "limit" for "static int limit = 9;". A textual heuristic for lines outside functions.
std::string_view parse_declared_name(std::string_view line) {
  constexpr std::string_view define = "#define ";
  if (line.starts_with(define)) {
    line = trim_whitespace(line.substr(define.size()));
    return {line.begin(), std::ranges::find_if_not(line, diff::is_word_character)};
  }
  const auto end = line.find_first_of("=;[(.");
  if (end == std::string_view::npos || line[end] == '(' || line[end] == '.') return {};
  const auto head = trim_whitespace(line.substr(0, end));
  return {std::find_if_not(head.rbegin(), head.rend(), diff::is_word_character).base(), head.end()};
}

struct SymbolTable {
  explicit SymbolTable(const ComparisonSide& side) {
    for (const auto& file : side.files) add_file(file.source);
  }

  void add_declaration(std::string_view name, std::string_view text) {
    if (name.empty()) return;
    declared[name] = hash_bytes(remove_whitespace(replace_all(text, name, "#")), declared[name]);
    referenced.insert(name);
  }

  void add_file(const syntax::ParsedFile& source) {
    auto lines = split_text(source.text, '\n');
    for (const auto& function : source.functions) {
      if (function.kind != syntax::UnitKind::function) continue;
      add_declaration(function.name, source.get_text(function.bytes));
      std::fill(&lines[function.start_line - 1], lines.data() + function.end_line, "");
    }
    for (const auto line : lines) add_declaration(parse_declared_name(trim_whitespace(line)), line);
    for (const auto& node : source.nodes) {
      if (is_identifier(node.category)) referenced.insert(source.get_text(node.bytes));
    }
  }

  DeclarationMap declared;
  NameSet referenced;
};

}  // namespace

DeclarationMap find_renamed_globals(const Comparison& comparison) {
  const SymbolTable before(comparison.before);
  const SymbolTable after(comparison.after);
  DeclarationMap declarations;
  for (const auto& [table, other] : {std::pair{&before, &after}, {&after, &before}}) {
    for (const auto& entry : table->declared) {
      if (!other->referenced.contains(entry.first)) declarations.insert(entry);
    }
  }
  return declarations;
}

}  // namespace vulnlore::branch
