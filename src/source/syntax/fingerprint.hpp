#pragma once

// Hashes of a function that are invariant to comments, formatting and local variable names.

#include <cstdint>
#include <vector>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

struct NormalizedToken {
  std::uint64_t hash = 0;
  std::uint32_t offset = 0;
  bool is_local = false;
};

enum class NestedFunctions { included, excluded };

/// The tokens of `function` without comments and whitespace. Its name and its local names
/// are replaced by their declaration index.
std::vector<NormalizedToken> normalize_tokens(const ParsedFile& source, const Function& function,
                                              NestedFunctions nested = NestedFunctions::included);

/// A hash of `normalize_tokens`. Corpora store this value, so changing it requires a new corpus
/// format.
std::uint64_t compute_fingerprint(const ParsedFile& source, const Function& function,
                                  NestedFunctions nested = NestedFunctions::included);

/// A hash of the parameter types, which distinguishes overloads. For other kinds of unit, a hash of
/// the first line, which distinguishes the pieces of one scope.
std::uint64_t compute_signature(const ParsedFile& source, const Function& function);

}  // namespace vulnlore::syntax
