#pragma once

// Represents a fix as the token shingles that it removed from and added to a function. Shingles
// ignore whitespace, and encode a local name as the position of its first occurrence in the
// shingle.

#include <vector>

#include "source/diff/function_sample.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::unpatched {

/// A sorted multiset of shingle hashes.
using Shingles = std::vector<std::uint32_t>;

Shingles compute_shingles(const syntax::ParsedFile& source, const syntax::Function& function);

struct Patch {
  Shingles before;
  Shingles after;
  /// The multiset differences `before - after` and `after - before`.
  Shingles removed;
  Shingles added;

  void fields(auto& io) { io(before, after, removed, added); }
};

/// Returns an empty patch if either side of `pair` cannot be parsed.
Patch make_patch(const diff::FunctionPair& pair);

struct PatchSimilarity {
  /// Dice similarity to the closer of the patch's two sides, in [0, 1].
  double overall = 0;
  bool is_missing_fix = false;
};

PatchSimilarity compute_patch_similarity(const Shingles& function, const Patch& patch);

}  // namespace vulnlore::unpatched
