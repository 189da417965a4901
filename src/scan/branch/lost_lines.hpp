#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "scan/branch/comparison.hpp"

namespace vulnlore::branch {

enum class LineLoss : std::uint8_t {
  /// Most of the line's tokens remain.
  edited,
  /// Other code of comparable size takes its position.
  replaced,
  /// The line was deleted or commented out, and its function still exists.
  removed,
  /// The line's function or file was deleted.
  scope_removed,
};

/// A line of the base whose code is not in the branch.
struct LostLine {
  /// Indices into Comparison::before.
  std::size_t file = 0;
  std::optional<std::size_t> function;
  /// The one-based line number in the base version of the file.
  std::uint32_t line = 0;
  LineLoss loss = LineLoss::edited;
  /// The file offsets of the removed tokens, and an empty range at each insertion.
  std::vector<syntax::Range> edits;
  /// The numbers of tokens that the line's hunk removes and adds.
  std::size_t removed_token_count = 0;
  std::size_t added_token_count = 0;
  /// The line has a condition.
  bool is_guard = false;
};

/// Compares tokens, so a line is not lost by formatting, renames, a stricter guard, or a move
/// within its function, to a caller or callee, or to a new function that is used.
std::vector<LostLine> find_lost_lines(const Comparison& comparison);

}  // namespace vulnlore::branch
