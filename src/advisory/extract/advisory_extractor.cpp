#include "advisory/extract/advisory_extractor.hpp"

#include <algorithm>

#include "advisory/extract/quoted_output.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"

namespace vulnlore::extract {

AdvisoryExtractor::AdvisoryExtractor(const std::string& directory_or_bundled)
    : tagger_(tagger::load_tagger_model(directory_or_bundled)) {
  for (const auto& tag : tagger_.get_tag_set()) {
    const auto* known = std::ranges::find(tag_names, tagger::get_tag_kind(tag));
    kinds_.push_back(known == tag_names.end() ? Tag::outside
                                              : static_cast<Tag>(known - tag_names.begin()));
  }
  if (std::ranges::count(kinds_, Tag::product) == 0) {
    throw Error(directory_or_bundled, "this tagger has no PRODUCT tag: train it on advisories");
  }
  if (!is_calibrated()) return;
  calibration_ =
      with_file_context(std::filesystem::path(directory_or_bundled) / calibration_file, [&] {
        return parse_calibration(tagger_.get_model().files.at(std::string(calibration_file)));
      });
}

bool AdvisoryExtractor::is_calibrated() const {
  return tagger_.get_model().files.contains(std::string(calibration_file));
}

std::vector<Extraction> AdvisoryExtractor::extract_all(
    std::span<const std::string_view> texts) const {
  std::vector<Document> descriptions(texts.size());
  std::vector<tagger::Words> words(texts.size());
  run_in_parallel(texts.size(), [&](std::size_t i) {
    descriptions[i] = parse_document(texts[i]);
    remove_quoted_output(descriptions[i]);
    words[i] = get_description_words(descriptions[i]);
  });
  const auto taggings = tagger_.tag_sentences(words);
  std::vector<Extraction> extractions(texts.size());
  run_in_parallel(texts.size(), [&](std::size_t i) {
    for (std::size_t word = 0; word < words[i].size(); ++word) {
      auto& probabilities = descriptions[i].words[word].probabilities = {{}};
      const auto tag_probabilities = taggings[i].get_word_probabilities(word);
      for (std::size_t tag = 0; tag < kinds_.size(); ++tag)
        probabilities[kinds_[tag]] += tag_probabilities[tag];
    }
    extractions[i] = extract_products(descriptions[i]);
    calibrate_confidences(extractions[i], calibration_);
  });
  return extractions;
}

tagger::Words get_description_words(const Document& description) {
  tagger::Words words;
  for (std::size_t i = 0; i < description.words.size(); ++i) {
    words.emplace_back(description.words[i].is_punctuation ? description.get_word(i)
                                                           : description.get_text({i, i + 1}));
  }
  return words;
}

}  // namespace vulnlore::extract
