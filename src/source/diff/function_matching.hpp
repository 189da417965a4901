#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "source/diff/function_sample.hpp"

namespace vulnlore::diff {

struct MatchCandidate {
  FunctionSample sample;
  /// Sorted hashes of token bigrams.
  std::vector<std::uint64_t> shingles;
};

MatchCandidate make_match_candidate(const std::string& path, const syntax::ParsedFile& source,
                                    const syntax::Function& function);

/// Where to look for a function that was both renamed and modified.
enum class RenameScope : std::uint8_t { same_file, any_file };

/// Matches functions across a commit, handling overloads, changed parameters, renames and moves
/// between files. Returns (before, after) index pairs in the order of `before`.
std::vector<std::pair<std::size_t, std::size_t>> match_functions(
    std::span<const MatchCandidate> before, std::span<const MatchCandidate> after,
    RenameScope rename_scope = RenameScope::same_file);

}  // namespace vulnlore::diff
