#pragma once

#include <string>
#include <vector>

#include "advisory/commit_index/terms.hpp"
#include "advisory/record/advisory.hpp"

namespace vulnlore::locate {

enum class TermRole : std::uint8_t {
  word,
  /// An identifier.
  name,
  file,
  pair,
  /// A word that is typical of fixes for the advisory's weakness type.
  mitigation,
  /// The advisory's own id, or an alias.
  id,
  /// An issue, pull request or ticket that the advisory references.
  ticket,
  version,
};

struct QueryTerm {
  commit_index::Term term = 0;
  TermRole role = TermRole::word;
  /// The spelling in the advisory.
  std::string text;
};

/// Returns the query terms of `advisory`, sorted by term and unique per (term, role).
std::vector<QueryTerm> extract_query_terms(const record::Advisory& advisory);

/// Returns the hashes of the commits that `advisory` links, or that its description identifies as
/// the fix.
std::vector<std::string> extract_fix_hashes(const record::Advisory& advisory);

}  // namespace vulnlore::locate
