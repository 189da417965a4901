#pragma once

#include <map>
#include <span>
#include <string>

#include "ml/stats/descriptive.hpp"
#include "ml/tagger/sentence.hpp"
#include "ml/tagger/tagger.hpp"

namespace vulnlore::tagger {

struct KindScores {
  /// Word-level counts, ignoring "B-" and "I-" prefixes.
  stats::Counts words;
  /// Mention-level counts. A mention is correct only if both boundaries match.
  stats::Counts spans;
};

/// Maps each mention kind to its word-level and mention-level counts.
using TaggingScores = std::map<std::string, KindScores, std::less<>>;

TaggingScores score_taggings(std::span<const Sentence> truth, std::span<const Tagging> predicted);

/// Returns the mean word-level F1 over kinds, weighted by each kind's gold word count.
double compute_weighted_f1(const TaggingScores& scores);

}  // namespace vulnlore::tagger
