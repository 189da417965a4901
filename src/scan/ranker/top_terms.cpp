#include "scan/ranker/top_terms.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/words.hpp"

namespace vulnlore::ranker {
namespace {

using index::TermKind;

constexpr std::size_t max_term_count = 3;

/// Excludes syntax terms and stop words, which have model weights but are useless in a reason.
bool is_informative_term(TermKind kind, std::string_view spelling) {
  static const WordSet stop_words(
      "all and any append are assert bool but c_str can cast char clear const def empty end error "
      "exception false for from get has helper impl int len let log new nil none not null nullptr "
      "self "
      "set static std str string that the this true type use util utils val value var void was "
      "will with");
  constexpr std::size_t min_length = 3;
  return kind != TermKind::syntax && kind != TermKind::comment_word &&
         spelling.size() >= min_length && !spelling.ends_with("_t") &&
         !stop_words.contains(to_lower(spelling));
}

}  // namespace

std::vector<WeightedTerm> select_top_terms(const Ranker& ranker,
                                           const index::Vocabulary& vocabulary,
                                           std::span<const std::uint32_t> term_indices) {
  // One spelling can occur as a callee, a subword and a complete identifier.
  std::unordered_map<std::string_view, WeightedTerm> by_spelling;
  for (const auto term_index : term_indices) {
    const auto* entry = ranker.lexicon.find_term(vocabulary.hashes[term_index]);
    if (entry == nullptr) continue;
    const auto kind = index::get_term_kind(vocabulary.hashes[term_index]);
    const auto spelling = vocabulary.get_spelling(term_index);
    auto& term = by_spelling.try_emplace(spelling).first->second;
    term.weight += entry->value * ranker.word_weights[entry->column];
    term.is_callee |= kind == TermKind::callee;
    if (term.spelling.empty() && term.weight > 0 && is_informative_term(kind, spelling))
      term.spelling = spelling;
  }

  std::vector<WeightedTerm> terms;
  for (const auto& [spelling, term] : by_spelling) {
    if (!term.spelling.empty() && term.weight > 0) terms.push_back(term);
  }
  std::ranges::sort(terms, std::greater(),
                    [](const auto& term) { return std::tie(term.weight, term.spelling); });
  std::vector<WeightedTerm> selected;
  for (const auto& term : terms) {
    if (selected.size() == max_term_count || term.weight < terms.front().weight / 3) break;
    const auto is_duplicate = [&](const WeightedTerm& other) {
      return to_lower(other.spelling) == to_lower(term.spelling);
    };
    if (std::ranges::none_of(selected, is_duplicate)) selected.push_back(term);
  }
  std::ranges::stable_partition(selected, &WeightedTerm::is_callee);
  return selected;
}

std::string format_term_phrase(std::span<const WeightedTerm> terms) {
  std::string text;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (i == 0) {
      text = terms[i].is_callee ? "calls " : "mentions ";
    } else {
      text += terms[i].is_callee == terms[i - 1].is_callee ? ", " : " and mentions ";
    }
    text += terms[i].spelling;
  }
  return text;
}

}  // namespace vulnlore::ranker
