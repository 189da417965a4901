#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "advisory/extract/names.hpp"

namespace vulnlore::extract {

/// One product, with all of its name variants in the description.
struct Subject {
  /// The mention that represents the product.
  NameMention name;
  /// The sum of the mention probabilities, with the description's first product counted twice.
  float weight = 0;
  /// The index of the first word of each mention.
  std::vector<std::size_t> first_words;
};

/// Returns the products in order of first mention.
std::vector<Subject> gather_subjects(const Document& document, std::span<const NameMention> names);

}  // namespace vulnlore::extract
