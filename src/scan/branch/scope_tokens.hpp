#pragma once

// The code tokens of each function and of each file's top level, normalized so that formatting
// and renames do not change them.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "scan/branch/comparison.hpp"
#include "scan/branch/renamed_globals.hpp"

namespace vulnlore::branch {

struct ScopeToken {
  std::string_view text;
  syntax::Range bytes;
  /// The one-based line number of the token's first byte.
  std::uint32_t line = 0;
  /// True for a parameter or local variable of the scope.
  bool is_local = false;
  /// The byte offset of the innermost `if` statement that contains the token.
  std::optional<std::uint32_t> branch_offset;
  /// Equal for a global and its renamed counterpart.
  std::uint64_t hash = 0;
};

/// A function without its nested functions, or all code of a file outside functions.
struct Scope {
  /// Indices into ComparisonSide::files and ComparisonSide::functions.
  std::size_t file = 0;
  std::optional<std::size_t> function;
  /// Without comments, braces, commas and semicolons.
  std::vector<ScopeToken> tokens;
  /// Includes the function's own name.
  NameSet locals;
};

/// Returns one scope per element of `side.functions`, followed by one per element of `side.files`.
/// A unit that is not a function has an empty scope: its tokens are in that of its file.
std::vector<Scope> collect_scopes(const ComparisonSide& side,
                                  const DeclarationMap& renamed_globals);

}  // namespace vulnlore::branch
