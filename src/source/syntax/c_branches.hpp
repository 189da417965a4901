#pragma once

// Separates the branches of `#if`. Concatenated, they are rarely valid code, since each may open
// the same brace. One branch of each conditional stays in the enclosing variant; each other branch
// is a new variant.

#include <cstdint>
#include <span>
#include <vector>

#include "source/syntax/c_lexer.hpp"

namespace vulnlore::syntax {

/// A token sequence that one preprocessor configuration could produce, without directives and
/// comments.
struct PreprocessorVariant {
  /// Indices into the file's token array.
  std::vector<std::uint32_t> token_indices;
  /// The token index of the `#if` at which this variant leaves the enclosing variant.
  std::uint32_t branch_index = 0;
};

/// Variant 0 spans the whole file. Tokens under `#if 0` belong to no variant and are recategorized
/// as comments.
std::vector<PreprocessorVariant> split_into_variants(std::span<CToken> tokens);

}  // namespace vulnlore::syntax
