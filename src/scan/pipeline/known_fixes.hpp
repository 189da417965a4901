#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "source/git/repository.hpp"

namespace vulnlore::pipeline {

struct KnownFixes {
  /// Commit ids in ascending order, without duplicates.
  std::vector<git::ObjectId> commits;
  /// Number of unusable rows; each caused a warning.
  std::size_t unreadable_count = 0;
};

/// Returns the commits of `fix_lists` that exist in `repository`. A list may cover other
/// repositories, so a missing commit is an error only if its row names no repository.
KnownFixes read_known_fixes(std::span<const std::filesystem::path> fix_lists,
                            const git::Repository& repository);

}  // namespace vulnlore::pipeline
