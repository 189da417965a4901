#pragma once

#include <cstdint>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

/// Hashes the identifiers in `function` that name a field or a global although the grammar parses
/// them like variables, as the key in Go's `Account{admin: admin}` or Rust's `Account { admin }`.
/// `compute_fingerprint` ignores a change to these if a local variable is renamed with them.
/// Returns 0 if there is none.
std::uint64_t hash_member_names(const ParsedFile& source, const Function& function);

}  // namespace vulnlore::syntax
