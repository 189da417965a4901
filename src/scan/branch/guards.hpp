#pragma once

// Recognizes insertions into a guard statement that keep rejecting everything that it rejected.

#include <cstddef>
#include <span>

#include "scan/branch/scope_tokens.hpp"

namespace vulnlore::branch {

bool has_condition(std::span<const ScopeToken> tokens);

/// Returns true if `tokens[begin, end)` is a further reason to reject (`|| b` in `if (a || b)
/// fail`, `and b` in `assert a and b`), or a statement before the guard's exit.
bool is_harmless_insertion(std::span<const ScopeToken> tokens, std::size_t begin, std::size_t end);

}  // namespace vulnlore::branch
