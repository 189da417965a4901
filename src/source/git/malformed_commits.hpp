#pragma once

// libgit2 rejects a commit whose author or committer has no <email>, which git accepts and old
// importers wrote. These functions replace libgit2's for such a history.

#include <optional>

#include "source/git/repository.hpp"

namespace vulnlore::git {

/// Parses the raw object `id`. Throws Error if it is missing or is not a commit with a tree.
Commit parse_raw_commit(const Repository& repository, const ObjectId& id);

/// Returns the newest common ancestor of `left` and `right`, reading the entire history of `left`.
std::optional<ObjectId> search_merge_base(const Repository& repository, const ObjectId& left,
                                          const ObjectId& right);

}  // namespace vulnlore::git
