#include "ml/tagger/tagging_scores.hpp"

#include <algorithm>

namespace vulnlore::tagger {

TaggingScores score_taggings(std::span<const Sentence> truth, std::span<const Tagging> predicted) {
  TaggingScores scores;
  for (std::size_t index = 0; index < truth.size(); ++index) {
    const auto& tags = truth[index].tags;
    auto predicted_tags = predicted[index].tags;
    for (std::size_t word = 0; word < tags.size(); ++word) {
      if (tags[word].empty()) predicted_tags[word].clear();
    }
    const auto actual = find_mentions(tags);
    for (const auto& [words, kind] : actual) {
      ++scores[kind].spans.actual;
      scores[kind].words.actual += words.end - words.begin;
    }
    for (const auto& mention : find_mentions(predicted_tags)) {
      auto& [words, spans] = scores[mention.kind];
      ++spans.predicted;
      spans.correct += std::ranges::binary_search(actual, mention) ? 1 : 0;
      for (auto word = mention.words.begin; word < mention.words.end; ++word) {
        ++words.predicted;
        words.correct += get_tag_kind(tags[word]) == mention.kind ? 1 : 0;
      }
    }
  }
  return scores;
}

double compute_weighted_f1(const TaggingScores& scores) {
  double total = 0;
  std::size_t words = 0;
  for (const auto& [kind, kind_scores] : scores) {
    total += kind_scores.words.actual * kind_scores.words.compute_f1().value_or(0);
    words += kind_scores.words.actual;
  }
  return words == 0 ? 0 : total / words;
}

}  // namespace vulnlore::tagger
