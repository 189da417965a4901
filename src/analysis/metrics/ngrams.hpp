#pragma once

// N-grams of 1 to 3 node kinds in depth-first order. As in an abstract syntax tree, keywords,
// punctuation and comments are excluded.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::metrics {

/// Consistent across languages but not across grammar versions: persist `format_ngram` instead.
using Ngram = std::uint64_t;

struct NgramCount {
  Ngram ngram = 0;
  std::uint64_t count = 0;
};

/// Counts the n-grams of `function` and its nested functions. The result is sorted by `ngram`.
std::vector<NgramCount> count_ngrams(const syntax::ParsedFile& source,
                                     const syntax::Function& function);

/// Returns the space-separated kind names: "if_statement parenthesized_expression identifier".
std::string format_ngram(Ngram ngram);
/// Returns nullopt if `text` names a kind that no grammar defines.
std::optional<Ngram> parse_ngram(std::string_view text);

/// A hash of the kind table, which changes whenever `Ngram` values do.
std::uint64_t hash_ngram_numbering();

}  // namespace vulnlore::metrics
