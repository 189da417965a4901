#include "ml/tagger/configured_tagger.hpp"

#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "ml/tagger/text_records.hpp"

namespace vulnlore::tagger {
namespace {

transformer::TransformerModel load_configured_model(const TaggerConfig& config) {
  // StructShot needs no classification head, so a bare encoder is accepted with `config.support`.
  return config.support.empty() || config.model == "bundled"
             ? load_tagger_model(config.model)
             : transformer::load_model_directory(config.model);
}

}  // namespace

ConfiguredTagger::ConfiguredTagger(const TaggerConfig& config)
    : tagger_(load_configured_model(config), config.precision) {
  if (config.support.empty()) return;
  structshot_.emplace(tagger_, read_labeled_sentences(config.support), config.neighbor);
}

const std::vector<std::string>& ConfiguredTagger::get_tag_set() const {
  return structshot_ ? structshot_->get_tag_set() : tagger_.get_tag_set();
}

std::vector<Tagging> ConfiguredTagger::tag_batch(std::span<const Words> sentences) const {
  if (!structshot_) return tagger_.tag_sentences(sentences);
  const auto states = tagger_.embed_sentences(sentences);
  std::vector<Tagging> taggings(sentences.size());
  run_in_parallel(sentences.size(), [&](std::size_t index) {
    taggings[index] = structshot_->classify_states(states[index]);
  });
  return taggings;
}

void ConfiguredTagger::tag_in_batches(
    std::size_t sentence_count, const std::function<Words(std::size_t)>& get_sentence,
    const std::function<void(std::size_t, const Tagging&)>& on_tagging) const {
  constexpr std::size_t max_batch_words = 50'000;
  Progress progress("tagging", sentence_count);
  for (std::size_t next_index = 0; next_index < sentence_count;) {
    std::vector<Words> batch;
    for (std::size_t word_count = 0;
         word_count < max_batch_words && next_index + batch.size() < sentence_count;) {
      word_count += batch.emplace_back(get_sentence(next_index + batch.size())).size();
    }
    for (const auto& tagging : tag_batch(batch)) on_tagging(next_index++, tagging);
    progress.advance(batch.size());
  }
}

}  // namespace vulnlore::tagger
