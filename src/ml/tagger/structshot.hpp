#pragma once

// StructShot (Yang and Katiyar, 2020): nearest-neighbor classification of each word against a small
// labeled support set, followed by Viterbi decoding. Requires no training.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ml/tagger/sentence.hpp"
#include "ml/tagger/tagger.hpp"

namespace vulnlore::tagger {

enum class NeighborRule {
  /// Scores each kind by its nearest support word, as in the published algorithm.
  nearest,
  /// Scores each kind by its second-nearest sentence, so that no single sentence determines a tag.
  /// Kinds that occur in fewer than three sentences use the nearest sentence.
  second,
};

class StructShot {
 public:
  /// The kinds in `support` may differ from the tagger's. Transitions are counted in
  /// `transitions_from`, or in `support` if `transitions_from` is empty.
  StructShot(const Tagger& tagger, std::span<const Sentence> support, NeighborRule neighbor,
             std::span<const Sentence> transitions_from = {});

  /// Returns the kinds in the support set, with "O" at index 0.
  [[nodiscard]] const std::vector<std::string>& get_tag_set() const { return kinds_; }

  /// `states` are the rows of `Tagger::embed_sentences` for one sentence.
  [[nodiscard]] Tagging classify_states(std::span<const float> states) const;

 private:
  void compute_emissions(std::span<const float> state, std::span<float> probabilities) const;

  std::size_t hidden_size_;
  NeighborRule neighbor_;
  std::vector<std::string> kinds_{std::string(outside_tag)};
  /// The unit vectors of the support words, indexed by kind and then by sentence.
  std::vector<std::vector<std::vector<float>>> examples_;
  /// Log transition probabilities, one row per source kind. The last row is for the sentence start.
  std::vector<std::vector<double>> transitions_;
};

/// Samples greedily: adds sentences, rarest kind first, until each kind has `shots` mentions.
std::vector<Sentence> sample_support(std::vector<Sentence> sentences, std::size_t shots,
                                     std::uint64_t seed);

}  // namespace vulnlore::tagger
