#pragma once

// Projects a record's structured data onto its description, as training labels for a tagger.

#include <optional>
#include <span>
#include <vector>

#include "advisory/extract/document.hpp"
#include "advisory/record/advisory.hpp"

namespace vulnlore::extract {

/// One tag per word; nullopt where the label is ambiguous.
using Labels = std::vector<std::optional<Tag>>;

/// Labels the words that match the vendors, products and bounds in `affected`. If the cue words
/// give a bound a different role than the record, the cue words take precedence. Returns nullopt
/// if `document` names none of the products, since all-outside labels would be wrong.
std::optional<Labels> project_labels(const Document& document,
                                     std::span<const record::Affected> affected);

/// Replaces the tag probabilities of `document` with the one-hot encoding of `labels`.
void set_gold_probabilities(Document& document, const Labels& labels);

}  // namespace vulnlore::extract
