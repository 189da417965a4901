#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ml/learners/matrix.hpp"
#include "scan/features/features.hpp"

namespace vulnlore::ranker {

/// The term hashes known to a model, with the IDF of each in the training set.
class Lexicon {
 public:
  Lexicon() : Lexicon({}, {}) {}
  Lexicon(std::vector<index::TermHash> hashes, std::vector<float> idf_values);

  [[nodiscard]] std::size_t size() const { return hashes_.size(); }
  [[nodiscard]] const std::vector<index::TermHash>& get_hashes() const { return hashes_; }
  [[nodiscard]] const std::vector<float>& get_idf_values() const { return idf_values_; }

  /// Returns the column and IDF of `term`, or null if it is unknown.
  [[nodiscard]] const learners::Entry* find_term(index::TermHash term) const {
    const auto& slot = slots_[find_slot(term)];
    return slot.is_occupied ? &slot.entry : nullptr;
  }

  /// Writes the IDF values of the known `terms` to `row`, L2-normalized to cancel function length.
  void encode_terms(std::span<const index::TermHash> terms,
                    std::vector<learners::Entry>& row) const;

 private:
  /// Slot of an open-addressing hash table; a scan performs millions of lookups.
  struct Slot {
    index::TermHash term = 0;
    bool is_occupied = false;
    learners::Entry entry;
  };

  /// Returns the index of the slot containing `term`, or of the empty slot that ends its probe
  /// sequence.
  [[nodiscard]] std::size_t find_slot(index::TermHash term) const;

  std::vector<index::TermHash> hashes_;
  std::vector<float> idf_values_;
  std::vector<Slot> slots_;
};

/// Sets the signals of the "words" group. `weights` has one element per term of `lexicon`.
void add_word_signals(const Lexicon& lexicon, std::span<const float> weights,
                      const features::Features& features, std::span<features::Signals> signals);

}  // namespace vulnlore::ranker
