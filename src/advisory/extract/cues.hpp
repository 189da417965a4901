#pragma once

// The English cue phrases that qualify versions in advisories.

#include <cstddef>
#include <string_view>

#include "advisory/extract/document.hpp"

namespace vulnlore::extract {

enum class Symbol {
  other,
  version,
  product,
  /// A word that the grammar skips: "the", "release", a vendor name.
  filler,
  separator,
  sentence_end,

  before,
  through,
  /// Marks an upper bound only after a lower bound: "to", "-".
  to,
  from,
  /// Like `from`, and may also follow its version: "later", "onwards".
  after,
  between,
  including,
  excluding,
  except,
  all,
  of,

  fix,
  upgrade,
  affected,
  unaffected,
  /// Negates a following `fix`: "no", "incomplete".
  negation,
};

struct Cue {
  Symbol symbol = Symbol::other;
  std::size_t word_count = 1;
};

/// Returns the longest cue phrase that starts at `word_index`.
Cue match_cue(const Document& document, std::size_t word_index);

/// Whether `lower` is "version", "build" or a similar word, after which any number is a version.
bool is_version_keyword(std::string_view lower);

/// Returns the word count of a qualifier ("Patch 519", "fix pack 19", "SP1") at `word_index`, or 0.
std::size_t count_qualifier_words(const Document& document, std::size_t word_index);

}  // namespace vulnlore::extract
