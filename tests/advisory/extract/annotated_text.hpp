#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "advisory/extract/calibration.hpp"
#include "advisory/extract/quoted_output.hpp"

namespace vulnlore::extract {

/// Extracts from text in the markup of tests/fixtures/phrasings.txt, simulating a tagger that
/// identifies names and versions but not version roles. Every confidence is near 1.
inline Extraction extract_from_markup(std::string_view markup) {
  const std::vector<std::pair<std::string_view, Tag>> markers = {{"‹", Tag::vendor},
                                                                 {"«", Tag::product},
                                                                 {"›", Tag::exact},
                                                                 {"»", Tag::exact},
                                                                 {"°", Tag::outside}};
  std::string text;
  std::vector<Tag> kinds;
  for (auto kind = Tag::exact; !markup.empty();) {
    const auto marker =
        std::ranges::find_if(markers, [&](auto& m) { return markup.starts_with(m.first); });
    if (marker != markers.end()) {
      kind = marker->second;
      markup.remove_prefix(marker->first.size());
      continue;
    }
    text += markup.front();
    kinds.push_back(kind);
    markup.remove_prefix(1);
    if (kind == Tag::outside) kind = Tag::exact;
  }
  auto document = parse_document(text);
  remove_quoted_output(document);
  for (auto& word : document.words) {
    const auto kind = kinds[word.bytes.begin];
    if (kind == Tag::vendor || kind == Tag::product) {
      word.probabilities = {{}};
      word.probabilities[kind] = 1;
    } else if (kind == Tag::exact && has_digit(word.lower)) {
      word.probabilities = {{0.2F, 0, 0, 0.2F, 0.2F, 0.2F, 0.2F}};
    }
  }
  auto extraction = extract_products(document);
  const Calibration::Weights certain{5};
  calibrate_confidences(extraction, {{certain, certain, certain}});
  return extraction;
}

}  // namespace vulnlore::extract
