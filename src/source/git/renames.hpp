#pragma once

#include <cstddef>
#include <map>
#include <span>

#include "source/git/trees.hpp"

namespace vulnlore::git {

/// Detects renames. Maps the index in `changes` of each added file to the index of the removed file
/// that it replaces.
std::map<std::size_t, std::size_t> find_renames(const Repository& repository,
                                                std::span<const FileChange> changes);

}  // namespace vulnlore::git
