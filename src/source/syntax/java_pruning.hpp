#pragma once

// Finds the parts of a Java file that need no parsing. Tokenizing is much faster than building a
// syntax tree.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hunk.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

/// The byte offset after the leading comments, package declaration and imports.
std::uint32_t find_preamble_end(std::string_view text);

/// A file in which some lines were cleared; line numbers are preserved.
struct PrunedText {
  std::string text;
  /// Sorted, 0-based line ranges.
  std::vector<Range> cleared_lines;

  /// True if `parsed` has no syntax errors and none of its functions overlaps `cleared_lines`.
  [[nodiscard]] bool is_consistent_with(const ParsedFile& parsed) const;
};

struct PrunedChange {
  PrunedText before;
  PrunedText after;
};

/// Clears, in both versions, the members of top-level types that overlap none of the `hunks`.
PrunedChange prune_unchanged_members(std::string_view before, std::string_view after,
                                     std::span<const Hunk> hunks);

}  // namespace vulnlore::syntax
