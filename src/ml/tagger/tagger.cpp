#include "ml/tagger/tagger.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "ml/transformer/kernels.hpp"

namespace vulnlore::tagger {
namespace {

std::vector<transformer::TokenSequence> tokenize_sentences(
    std::span<const Words> sentences, const transformer::Tokenizer& tokenizer) {
  std::vector<transformer::TokenSequence> sequences(sentences.size());
  run_in_parallel(sentences.size(), [&](std::size_t index) {
    sequences[index] = tokenize_words(sentences[index], tokenizer);
  });
  return sequences;
}

}  // namespace

Tagger::Tagger(transformer::TransformerModel model, transformer::Precision precision)
    : model_(std::move(model)), encoder_(model_, precision) {
  if (get_tag_set().empty()) return;
  weights_ = model_.get_f32_tensor("classifier.weight");
  biases_ = model_.get_f32_tensor("classifier.bias");
}

Tagging Tagger::allocate_tagging(std::size_t words) const {
  return {std::vector<std::string>(words), std::vector<float>(words * get_tag_set().size())};
}

void Tagger::classify_states(std::span<const float> states, std::size_t word,
                             Tagging& tagging) const {
  const std::size_t width = model_.config.hidden_size;
  const auto tags = get_tag_set().size();
  for (; !states.empty(); states = states.subspan(width), ++word) {
    const auto scores = std::span(tagging.probabilities).subspan(word * tags, tags);
    for (std::size_t tag = 0; tag < tags; ++tag) {
      scores[tag] = transformer::compute_dot_product(states.first(width),
                                                     &weights_.get_values<float>()[tag * width]) +
                    biases_.get_values<float>()[tag];
    }
    const auto best = std::ranges::max_element(scores);
    tagging.tags[word] = get_tag_set()[best - scores.begin()];
    float total = 0;
    for (const float maximum = *best; float& score : scores)
      total += score = std::exp(score - maximum);
    if (!std::isfinite(total)) throw Error("the model is corrupt: its scores are not finite");
    for (float& score : scores) score /= total;
  }
}

Tagging Tagger::classify_states(std::span<const float> states) const {
  auto tagging = allocate_tagging(states.size() / model_.config.hidden_size);
  classify_states(states, 0, tagging);
  return tagging;
}

std::vector<Tagging> Tagger::tag_sentences(std::span<const Words> sentences) const {
  std::vector<Tagging> taggings;
  taggings.reserve(sentences.size());
  for (const auto& words : sentences) taggings.push_back(allocate_tagging(words.size()));
  encoder_.encode_sequences(
      tokenize_sentences(sentences, *model_.tokenizer),
      [&](std::size_t sentence, std::size_t word, std::span<const float> states) {
        classify_states(states, word, taggings[sentence]);
      });
  return taggings;
}

std::vector<std::vector<float>> Tagger::embed_sentences(std::span<const Words> sentences) const {
  const auto width = model_.config.hidden_size;
  std::vector<std::vector<float>> embedded;
  embedded.reserve(sentences.size());
  for (const auto& words : sentences) embedded.emplace_back(words.size() * width);
  encoder_.encode_sequences(
      tokenize_sentences(sentences, *model_.tokenizer),
      [&](std::size_t sentence, std::size_t word, std::span<const float> states) {
        std::ranges::copy(states, &embedded[sentence][word * width]);
      });
  return embedded;
}

transformer::TransformerModel load_tagger_model(const std::string& directory_or_bundled) {
  auto model = transformer::load_model_directory(directory_or_bundled == "bundled"
                                                     ? get_bundled_path("tagger").string()
                                                     : directory_or_bundled);
  if (model.config.labels.empty()) {
    throw Error(directory_or_bundled,
                "an encoder, not a tagger: train one with `tagger train --encoder`");
  }
  return model;
}

transformer::TokenSequence tokenize_words(const Words& words,
                                          const transformer::Tokenizer& tokenizer) {
  transformer::TokenSequence sequence;
  for (const auto& word : words) {
    sequence.output_indexes.push_back(sequence.ids.size());
    tokenizer.append_word(word, sequence.ids);
  }
  return sequence;
}

std::vector<Words> collect_words(std::span<const Sentence> sentences) {
  std::vector<Words> words;
  words.reserve(sentences.size());
  for (const auto& sentence : sentences) words.push_back(sentence.words);
  return words;
}

}  // namespace vulnlore::tagger
