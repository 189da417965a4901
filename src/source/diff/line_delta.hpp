#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>

namespace vulnlore::diff {

/// Returns true if the trimmed `line` looks like a comment or an import in any supported language.
bool is_comment_or_import(std::string_view line);

/// The net effect of a change on code lines, independent of paths and positions: text that only
/// moves cancels out. Whitespace, comments and imports are ignored.
struct LineDelta {
  /// Maps a hash to the number of occurrences gained (positive) or lost (negative).
  using Counts = std::unordered_map<std::uint64_t, int>;

  /// Lines that contain a word.
  Counts lines;
  /// Pairs of adjacent lines, which also record the position of an insertion and any reordering.
  Counts line_pairs;

  /// Counts the lines of one file version: `sign` is -1 for the old version and 1 for the new one.
  void add_version(std::span<const std::string_view> file_lines, int sign);
  /// Adds only the positive counts of `other`.
  void add_gains(const LineDelta& other);
};

/// Returns the key of `line` in LineDelta::lines.
std::uint64_t hash_line(std::string_view line);

/// How many of a change's gains or losses a later change cancels.
struct Cancellation {
  int cancelled_count = 0;
  int total_count = 0;

  [[nodiscard]] double get_fraction() const {
    return total_count > 0 ? static_cast<double>(cancelled_count) / total_count : 0;
  }
};

/// Counts the gains (`sign` 1) or losses (`sign` -1) of `earlier` that `later` cancels.
Cancellation count_cancelled(const LineDelta::Counts& earlier, const LineDelta::Counts& later,
                             int sign);

}  // namespace vulnlore::diff
