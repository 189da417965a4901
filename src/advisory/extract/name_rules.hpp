#pragma once

// Rules that correct decoded name tags in constructions that are rare in the training data.

#include <vector>

#include "advisory/extract/document.hpp"

namespace vulnlore::extract {

/// `tags` has Tag::outside, Tag::vendor or Tag::product for each word of `document`.
void apply_name_rules(const Document& document, std::vector<Tag>& tags);

/// Whether `word_index` starts a list item's line rather than the rest of a wrapped line.
bool starts_list_line(const Document& document, std::size_t word_index);

/// Whether `name` denotes a part of an unnamed product: "In wlan driver, there is a possible ...".
bool is_component_name(const Document& document, Span name);

}  // namespace vulnlore::extract
