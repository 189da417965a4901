#pragma once

// Splits the code outside functions, and templates, into units that are short enough to review.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

/// The maximum line count of a piece; multi-line strings and closing brackets are never cut.
constexpr std::uint32_t max_piece_lines = 40;

/// The facts about a file's top level that its nodes do not record. All lists are in source order.
struct TopLevelFacts {
  struct Container {
    std::string name;
    Range bytes;
  };

  /// The byte ranges of imports and namespace headers, which start no top-level unit.
  std::vector<Range> imports;
  std::vector<Container> containers;
  /// The offsets that no piece crosses: the ends of a component's scripts.
  std::vector<std::uint32_t> boundaries;
};

/// Adds the top-level units to `source.functions`. Requires `source.nodes` to cover the whole file
/// and the functions to have line numbers.
void add_top_level_units(ParsedFile& source, const TopLevelFacts& facts);

/// Adds the template units that cover the `node_ranges` of `source.nodes`.
void add_template_units(ParsedFile& source, std::span<const Range> node_ranges);

}  // namespace vulnlore::syntax
