#pragma once

// Data augmentation: replaces a mention with another of the same kind, so that the tagger learns
// from context instead of memorizing the few training names.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "ml/stats/random.hpp"
#include "ml/tagger/sentence.hpp"

namespace vulnlore::tagger {

class MentionAugmenter {
 public:
  /// If `names` is not empty, only `names` are used as replacements. See `TrainingJob` for
  /// `names_kind`.
  MentionAugmenter(std::span<const Sentence> sentences, std::span<const Words> names,
                   std::string names_kind);

  [[nodiscard]] Sentence augment_sentence(const Sentence& sentence, double probability,
                                          stats::Random& random) const;

 private:
  std::map<std::string, std::vector<Words>> mentions_by_kind_;
};

}  // namespace vulnlore::tagger
