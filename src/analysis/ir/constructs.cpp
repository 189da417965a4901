#include "analysis/ir/constructs.hpp"

#include <map>
#include <mutex>
#include <ranges>
#include <string>

#include "analysis/ir/construct_rules.hpp"
#include "base/text.hpp"
#include "source/syntax/syntax_tree.hpp"

namespace vulnlore::ir {
namespace {

std::vector<Selector> parse_selectors(std::string_view role, const syntax::Language& language) {
  using enum Selector::Method;
  std::vector<Selector> selectors;
  for (const auto text : split_text(role, '|')) {
    if (text.starts_with('#')) {
      selectors.emplace_back(position, std::stoi(std::string(text.substr(1))));
    } else if (text.starts_with('>')) {
      if (const auto id = find_kind_id(language, text.substr(1))) selectors.emplace_back(kind, id);
    } else if (const auto id = find_field_id(language, text)) {
      selectors.emplace_back(field, id);
    }
  }
  return selectors;
}

ConstructTable compile_table(const syntax::Language& language) {
  if (language.grammar == nullptr) return {};
  const auto [traits, rules] = get_language_rules(language.family);
  ConstructTable table{traits, std::vector<KindInfo>(get_kind_count(language))};
  for (const auto& rule : rules) {
    KindInfo info{.construct = rule.construct, .name = rule.roles};
    if (!rule.roles.empty()) {
      for (auto&& [selectors, role] : std::views::zip(info.roles, split_text(rule.roles, ' '))) {
        selectors = parse_selectors(role, language);
      }
    }
    for (const auto kind : split_text(rule.kinds, ' ')) {
      if (const auto id = find_kind_id(language, kind)) table.kinds[id] = info;
    }
  }
  return table;
}

}  // namespace

const ConstructTable& get_construct_table(const syntax::Language& language) {
  static std::mutex mutex;
  static std::map<const syntax::Language*, ConstructTable> tables;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = tables.try_emplace(&language);
  if (is_new) entry->second = compile_table(language);
  return entry->second;
}

}  // namespace vulnlore::ir
