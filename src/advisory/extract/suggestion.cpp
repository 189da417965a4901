#include "advisory/extract/suggestion.hpp"

#include <algorithm>
#include <iterator>

#include "base/hash.hpp"
#include "base/similarity.hpp"

namespace vulnlore::extract {
namespace {

using WordSet = std::vector<std::uint64_t>;

WordSet make_word_set(std::string_view text) {
  WordSet words;
  for (const auto& word : parse_document(text).words) {
    if (!word.is_punctuation) words.push_back(hash_bytes(word.lower));
  }
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

}  // namespace

float compute_uncertainty(const Extraction& extraction) {
  // An empty extraction is usually correct, so it gets only medium uncertainty.
  constexpr float empty_confidence = 0.5F;
  float confidence = extraction.products.empty() ? empty_confidence : 1;
  for (const auto& product : extraction.products) {
    confidence = std::min(
        confidence, product.name.confidence * (product.claims.empty() ? empty_confidence : 1));
    for (const auto& claim : product.claims)
      confidence = std::min(confidence, claim.get_confidence());
  }
  return 1 - confidence;
}

std::vector<std::size_t> select_for_labeling(std::span<const LabelingCandidate> candidates,
                                             std::size_t count) {
  std::vector<WordSet> word_sets;
  std::vector<float> priorities;
  for (const auto& candidate : candidates) {
    word_sets.push_back(make_word_set(candidate.description));
    priorities.push_back(candidate.uncertainty);
  }
  std::vector<std::size_t> selected;
  while (selected.size() < std::min(count, candidates.size())) {
    const auto best =
        selected.emplace_back(std::ranges::max_element(priorities) - priorities.begin());
    for (std::size_t i = 0; i < priorities.size(); ++i) {
      priorities[i] =
          std::min(priorities[i],
                   candidates[i].uncertainty *
                       (1 - static_cast<float>(compute_jaccard(word_sets[i], word_sets[best]))));
    }
    priorities[best] = -1;
  }
  return selected;
}

}  // namespace vulnlore::extract
