#include "analysis/metrics/ngrams.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "source/syntax/node_kinds.hpp"

namespace vulnlore::metrics {
namespace {

constexpr unsigned max_ngram_length = 3;
constexpr unsigned bits_per_kind = 16;
constexpr std::uint16_t no_node = 0;
constexpr std::uint16_t error_node = 1;

/// Assigns ids to the node kinds of all grammars by name, so that C and C++ share ids.
struct KindTable {
  KindTable() {
    for (const auto& language : syntax::get_languages()) {
      auto& kind_ids = by_language.emplace_back();
      for (const auto name : syntax::list_node_kinds(language)) {
        // A C function body is parsed as a translation unit, whose root node is excluded.
        if (name.empty() || name == "translation_unit") {
          kind_ids.push_back(no_node);
          continue;
        }
        const auto [entry, is_new] = ids.try_emplace(name, names.size());
        if (is_new) names.push_back(name);
        kind_ids.push_back(entry->second);
      }
    }
  }

  std::vector<std::string_view> names = {"", "ERROR"};
  std::unordered_map<std::string_view, std::uint16_t> ids = {{"ERROR", error_node}};
  std::vector<std::vector<std::uint16_t>> by_language;
};

const KindTable& get_kind_table() {
  static const KindTable table;
  return table;
}

constexpr Ngram mask_last_kinds(Ngram window, unsigned count) {
  return window & ((Ngram{1} << (count * bits_per_kind)) - 1);
}

}  // namespace

std::vector<NgramCount> count_ngrams(const syntax::ParsedFile& source,
                                     const syntax::Function& function) {
  if (source.language->grammar == nullptr) return {};
  const auto& ids = get_kind_table().by_language[source.language - syntax::get_languages().data()];
  std::vector<Ngram> ngrams;
  ngrams.reserve(std::size_t{max_ngram_length} * function.nodes.size());
  Ngram window = 0;
  unsigned length = 0;
  for (const auto& node : source.get_nodes(function)) {
    const auto id = node.kind < ids.size() ? ids[node.kind] : error_node;
    if (id == no_node || node.category == syntax::NodeCategory::comment) continue;
    window = window << bits_per_kind | id;
    length = std::min(length + 1, max_ngram_length);
    for (unsigned count = 1; count <= length; ++count)
      ngrams.push_back(mask_last_kinds(window, count));
  }
  std::ranges::sort(ngrams);
  std::vector<NgramCount> counts;
  for (const auto ngram : ngrams) {
    if (counts.empty() || counts.back().ngram != ngram) counts.push_back({ngram, 0});
    ++counts.back().count;
  }
  return counts;
}

std::string format_ngram(Ngram ngram) {
  const std::string last(get_kind_table().names.at(mask_last_kinds(ngram, 1)));
  const auto rest = ngram >> bits_per_kind;
  return rest == 0 ? last : format_ngram(rest) + ' ' + last;
}

std::optional<Ngram> parse_ngram(std::string_view text) {
  const auto names = split_text(text, ' ');
  if (names.size() > max_ngram_length) return std::nullopt;
  Ngram ngram = 0;
  for (const auto name : names) {
    const auto found = get_kind_table().ids.find(name);
    if (found == get_kind_table().ids.end()) return std::nullopt;
    ngram = ngram << bits_per_kind | found->second;
  }
  return ngram;
}

std::uint64_t hash_ngram_numbering() {
  std::uint64_t hash = 0;
  for (const auto name : get_kind_table().names) hash = hash_bytes(name, hash);
  return hash;
}

}  // namespace vulnlore::metrics
