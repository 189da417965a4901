#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "advisory/extract/extraction.hpp"
#include "advisory/extract/mentions.hpp"

namespace vulnlore::extract {

/// One range or one fix, parsed from a single phrase.
struct Statement {
  /// For a fix or an exception, only `claim.fixed` is set.
  Claim claim;
  Polarity polarity = Polarity::affected;
  /// The token span from the first version to the last.
  Span tokens;
  std::size_t sentence = 0;
  /// The statement is in a list with one shared "and earlier", which applies to each item's branch.
  bool shares_suffix = false;
  /// An exact version that the tagger rates as a lower bound; used if a fix closes the range.
  bool may_be_start = false;
  /// "As of 1.0": an exact version that becomes the lower bound if a fix follows.
  bool is_start_if_fixed = false;
  /// See Mention::adjacent_to_verb.
  bool adjacent_to_verb = false;
};

/// Parses `tokens` into statements, excluding versions that belong to no affected product.
std::vector<Statement> find_statements(const Tokens& tokens);

/// Combines the `statements` of one product into claims without duplicates or contradictions.
std::vector<Claim> combine_statements(std::vector<Statement> statements);

}  // namespace vulnlore::extract
