#include "source/syntax/parse_table.hpp"

#include <tree_sitter/parser.h>

#include <algorithm>

namespace vulnlore::syntax {

UnpackedLanguage::UnpackedLanguage(const TSLanguage& packed)
    : table_(std::size_t{packed.state_count} * packed.symbol_count),
      language_(std::make_shared<TSLanguage>(packed)) {
  const std::size_t width = packed.symbol_count;
  std::copy_n(packed.parse_table, packed.large_state_count * width, table_.begin());
  for (auto state = packed.large_state_count; state < packed.state_count; ++state) {
    // Layout: a group count, then for each group a value, a symbol count and the symbols with that
    // value.
    const auto* next =
        packed.small_parse_table + packed.small_parse_table_map[state - packed.large_state_count];
    for (auto group_count = *next++; group_count > 0; --group_count) {
      const auto value = *next++;
      for (auto symbol_count = *next++; symbol_count > 0; --symbol_count)
        table_[state * width + *next++] = value;
    }
  }
  language_->large_state_count = packed.state_count;
  language_->parse_table = table_.data();
}

}  // namespace vulnlore::syntax
