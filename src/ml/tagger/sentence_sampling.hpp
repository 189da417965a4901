#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ml/tagger/sentence.hpp"

namespace vulnlore::tagger {

struct SampleSize {
  /// The absolute sample size. If 0, the size is `fraction` of the total.
  std::size_t count = 0;
  double fraction = 1;

  [[nodiscard]] std::size_t resolve_count(std::size_t total) const;
};

/// Parses a count ("576"), a percentage ("10%") or a fraction ("0.1").
SampleSize parse_sample_size(std::string_view text);

/// For a given `seed`, a smaller sample is a prefix of a larger sample.
std::vector<Sentence> sample_sentences(std::vector<Sentence> sentences, std::size_t count,
                                       std::uint64_t seed);

struct SentenceSplit {
  std::vector<Sentence> train;
  std::vector<Sentence> valid;
};

constexpr double default_validation_fraction = 0.2;

/// Holds out `validation_fraction` of `sentences` and samples the rest. The validation set is
/// capped at the sample size, since its labels are equally expensive.
SentenceSplit split_sample(std::vector<Sentence> sentences, SampleSize size,
                           double validation_fraction, std::uint64_t seed);

}  // namespace vulnlore::tagger
