#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ml/tagger/sentence.hpp"
#include "ml/transformer/encoder.hpp"
#include "ml/transformer/model.hpp"

namespace vulnlore::tagger {

/// The tagger's output for one sentence.
struct Tagging {
  /// The most probable tag of each word.
  std::vector<std::string> tags;
  /// One row per word, with columns in the order of `Tagger::get_tag_set`.
  std::vector<float> probabilities;

  [[nodiscard]] std::span<const float> get_word_probabilities(std::size_t word) const {
    const auto width = probabilities.size() / tags.size();
    return std::span(probabilities).subspan(word * width, width);
  }
};

/// Each call runs in parallel, so pass many sentences per call. With int8, a sentence's result is
/// independent of the other sentences in the call.
class Tagger {
 public:
  /// A model without labels supports only `embed_sentences`.
  explicit Tagger(transformer::TransformerModel model,
                  transformer::Precision precision = transformer::Precision::int8);

  [[nodiscard]] const transformer::TransformerModel& get_model() const { return model_; }
  [[nodiscard]] const std::vector<std::string>& get_tag_set() const { return model_.config.labels; }

  [[nodiscard]] std::vector<Tagging> tag_sentences(std::span<const Words> sentences) const;

  /// Returns the last layer's state at the first token of each word: one matrix per sentence, one
  /// row per word.
  [[nodiscard]] std::vector<std::vector<float>> embed_sentences(
      std::span<const Words> sentences) const;
  /// Applies the classifier to the `states` of one sentence.
  [[nodiscard]] Tagging classify_states(std::span<const float> states) const;

 private:
  [[nodiscard]] Tagging allocate_tagging(std::size_t words) const;
  void classify_states(std::span<const float> states, std::size_t word, Tagging& tagging) const;

  transformer::TransformerModel model_;
  transformer::TransformerEncoder encoder_;
  transformer::Tensor weights_;
  transformer::Tensor biases_;
};

/// Loads a saved tagger in either format. "bundled" selects the tagger that is installed with the
/// executable.
transformer::TransformerModel load_tagger_model(const std::string& directory_or_bundled);

/// Tokenizes `words` and marks the first token of each word as an output.
transformer::TokenSequence tokenize_words(const Words& words,
                                          const transformer::Tokenizer& tokenizer);

std::vector<Words> collect_words(std::span<const Sentence> sentences);

}  // namespace vulnlore::tagger
