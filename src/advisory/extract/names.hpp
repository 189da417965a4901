#pragma once

// Detection and comparison of vendor and product names.

#include <string>
#include <string_view>
#include <vector>

#include "advisory/extract/document.hpp"

namespace vulnlore::extract {

struct NameMention {
  /// `vendor` or `product`.
  Tag kind = Tag::product;
  Span words;
  /// The probability that exactly `words` form a name of this `kind`.
  float probability = 0;
};

/// Returns the names in `document`, in text order.
std::vector<NameMention> find_names(const Document& document);

/// Returns the contribution of the word at `word_index` to a name key.
std::string make_word_key(const Document& document, std::size_t word_index);

/// Returns the lowercase alphanumerics of `name`, without "the", trademarks or a generic suffix.
std::string make_name_key(std::string_view name);

/// Whether `lower` is an optional name suffix, such as "firmware" or "plugin".
bool is_generic_word(std::string_view lower);

/// Whether both pairs name the same product, with or without the vendor as a prefix.
bool is_same_product(std::string_view vendor, std::string_view product,
                     std::string_view other_vendor, std::string_view other_product);

}  // namespace vulnlore::extract
