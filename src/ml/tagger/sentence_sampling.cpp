#include "ml/tagger/sentence_sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::tagger {

std::size_t SampleSize::resolve_count(std::size_t total) const {
  return count > 0 ? count : std::max<std::size_t>(std::lround(fraction * total), 1);
}

SampleSize parse_sample_size(std::string_view text) {
  double value = 0;
  const std::string_view unit(std::from_chars(text.begin(), text.end(), value).ptr, text.end());
  const bool is_count = unit.empty() && !text.contains('.');
  if (is_count && value >= 1 && value < 1e12) return {static_cast<std::size_t>(value)};
  const double fraction = unit == "%" ? value / 100 : value;
  if ((unit.empty() || unit == "%") && fraction > 0 && fraction <= 1) return {0, fraction};
  throw Error(fmt::format("'{}' is not a valid sample size, such as 576 or 10%", text));
}

std::vector<Sentence> sample_sentences(std::vector<Sentence> sentences, std::size_t count,
                                       std::uint64_t seed) {
  stats::Random(seed).shuffle_items(sentences);
  sentences.resize(std::min(count, sentences.size()));
  return sentences;
}

SentenceSplit split_sample(std::vector<Sentence> sentences, SampleSize size,
                           double validation_fraction, std::uint64_t seed) {
  const auto total = sentences.size();
  const auto validation_count = static_cast<std::size_t>(validation_fraction * total);
  SentenceSplit split{sample_sentences(std::move(sentences), total, seed)};
  const auto training_count = std::min(size.resolve_count(total), total - validation_count);
  split.valid.assign(split.train.rbegin(),
                     split.train.rbegin() + std::min(validation_count, training_count));
  split.train.resize(training_count);
  return split;
}

}  // namespace vulnlore::tagger
