#include "scan/ranker/word_model.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "scan/features/aggregation.hpp"

namespace vulnlore::ranker {

Lexicon::Lexicon(std::vector<index::TermHash> hashes, std::vector<float> idf_values)
    : hashes_(std::move(hashes)),
      idf_values_(std::move(idf_values)),
      slots_(std::bit_ceil(2 * size() + 1)) {
  for (std::uint32_t i = 0; i < size(); ++i) {
    slots_[find_slot(hashes_[i])] = {hashes_[i], true, {i, idf_values_.at(i)}};
  }
}

std::size_t Lexicon::find_slot(index::TermHash term) const {
  // Rehashes `term`, because an untrusted model could have hashes that collide in the low bits.
  constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
  const auto mask = slots_.size() - 1;
  auto slot_index = ((term * multiplier) >> 32U) & mask;
  while (slots_[slot_index].is_occupied && slots_[slot_index].term != term)
    slot_index = (slot_index + 1) & mask;
  return slot_index;
}

void Lexicon::encode_terms(std::span<const index::TermHash> terms,
                           std::vector<learners::Entry>& row) const {
  // Smoothing term: limits the weight of each term in a function with very few terms.
  constexpr float padding = 5;
  float squared_norm = padding;
  row.clear();
  for (const auto term : terms) {
    const auto* known_entry = find_term(term);
    if (known_entry == nullptr) continue;
    row.push_back(*known_entry);
    squared_norm += row.back().value * row.back().value;
  }
  const float scale = 1 / std::sqrt(squared_norm);
  for (auto& entry : row) entry.value *= scale;
}

void add_word_signals(const Lexicon& lexicon, std::span<const float> weights,
                      const features::Features& features, std::span<features::Signals> signals) {
  using enum features::Signal;
  features::Values scores(features.size());
  std::vector<learners::Entry> row;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    lexicon.encode_terms(features.terms[i], row);
    for (const auto& entry : row) scores[i] += weights[entry.column] * entry.value;
  }
  const auto mean = std::accumulate(scores.begin(), scores.end(), 0.0) / scores.size();
  for (auto& score : scores) score -= static_cast<float>(mean);
  features::set_column(signals, term_score, scores);
  features::set_column(signals, file_term_score, features::compute_file_means(features, scores));
}

}  // namespace vulnlore::ranker
