#pragma once

#include <optional>
#include <string>

#include "source/git/trees.hpp"

namespace vulnlore::git {

/// Returns the best common ancestor of `left` and `right`, or nullopt if the clone has none.
std::optional<ObjectId> find_merge_base(const Repository& repository, const ObjectId& left,
                                        const ObjectId& right);

/// Returns the file at `path` in `commit`, or nullopt if `path` is missing or is not a blob.
std::optional<TreeFile> find_file(const Repository& repository, const ObjectId& commit,
                                  const std::string& path);

/// True if `path` is a submodule in `commit`.
bool is_submodule(const Repository& repository, const ObjectId& commit, const std::string& path);

/// Returns the URL of the remote `origin`, or "" if there is none.
std::string get_origin_url(const Repository& repository);

}  // namespace vulnlore::git
