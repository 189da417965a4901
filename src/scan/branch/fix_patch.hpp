#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>

#include "source/diff/commit_diff.hpp"
#include "source/diff/line_delta.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::branch {

/// The diff of a security fix, indexed for comparison with a branch.
class FixPatch {
 public:
  explicit FixPatch(std::span<const diff::FileDiff> files);

  [[nodiscard]] const diff::LineDelta& get_delta() const { return delta_; }

  /// Returns the byte range of `line` that the fix changed, extended by one word on each side.
  /// Returns the entire line if the fix inserted it, or if it was modified after the fix.
  [[nodiscard]] syntax::Range find_fixed_range(std::string_view line) const;

 private:
  /// The numbers of non-whitespace bytes at each end of a line that the fix did not change.
  struct Affixes {
    std::size_t prefix_size = 0;
    std::size_t suffix_size = 0;
  };

  void add_hunk(const diff::FileDiff& file, const Hunk& hunk);

  diff::LineDelta delta_;
  /// Keyed by diff::hash_line() of each added line.
  std::unordered_map<std::uint64_t, Affixes> affixes_;
};

}  // namespace vulnlore::branch
