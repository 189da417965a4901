#pragma once

// The affected products and versions extracted from a description, with evidence for each value.

#include <array>
#include <string>
#include <vector>

#include "advisory/extract/document.hpp"
#include "advisory/record/advisory.hpp"

namespace vulnlore::extract {

struct ExtractedValue {
  /// Empty if the description does not state the value.
  std::string text;
  Tag kind = Tag::outside;
  /// The span in the description; for an inferred value, the span of its source version.
  Span bytes;
  bool inferred = false;
  /// The tagger's probability for this value.
  float probability = 0;
  /// True if a cue such as "before" set the bound's role, or if the name occurs repeatedly.
  bool confirmed = false;
  /// The probability that a curator would record this value. Set by `calibrate_confidences`.
  float confidence = 0;
  /// For `introduced`: the range starts just after this version, as in "after 3.0".
  bool is_exclusive = false;

  explicit operator bool() const { return !text.empty(); }
};

struct Claim {
  ExtractedValue introduced;
  ExtractedValue fixed;
  ExtractedValue last_affected;
  ExtractedValue exact;
  /// The first version of this claim's release branch, if the description has an upper bound for
  /// each of several branches and no lower bound. Limits the range but is not an `introduced`.
  ExtractedValue branch;
  /// The `fixed` or `last_affected` version that is stated in addition to the upper bound.
  ExtractedValue alternative_end;
  /// The confidence of the product name, or 1 without a name. Set by `calibrate_confidences`.
  float product_confidence = 1;

  [[nodiscard]] std::array<const ExtractedValue*, 4> get_bounds() const {
    return {&introduced, &fixed, &last_affected, &exact};
  }
  /// Returns the claimed range, with `branch` as the lower bound if `introduced` is empty.
  [[nodiscard]] version::Range get_range() const;
  /// Returns `product_confidence` times the minimum confidence of the bounds, ignoring an inferred
  /// lower bound.
  [[nodiscard]] float get_confidence() const;
};

struct ExtractedProduct {
  ExtractedValue vendor;
  /// Empty if the description has versions but no product name.
  ExtractedValue name;
  /// Empty if the versions are unknown.
  std::vector<Claim> claims;
};

struct Extraction {
  std::vector<ExtractedProduct> products;
  /// The reason why the description, or its end, was skipped. Empty if all of it was processed.
  std::string_view skip_reason;
};

Extraction extract_products(const Document& document);

/// Converts `extraction` to the structured data of a record.
std::vector<record::Affected> convert_to_affected(const Extraction& extraction);

}  // namespace vulnlore::extract
