#include "source/syntax/node_kinds.hpp"

#include <tree_sitter/api.h>

namespace vulnlore::syntax {

std::vector<std::string_view> list_node_kinds(const Language& language) {
  const auto* grammar = language.grammar();
  std::vector<std::string_view> names(ts_language_symbol_count(grammar));
  for (std::size_t kind = 1; kind < names.size(); ++kind) {
    if (ts_language_symbol_type(grammar, kind) == TSSymbolTypeRegular) {
      names[kind] = ts_language_symbol_name(grammar, kind);
    }
  }
  return names;
}

}  // namespace vulnlore::syntax
