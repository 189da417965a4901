#pragma once

// Finds the earlier form of a line that a commit added.

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "source/diff/commit_diff.hpp"

namespace vulnlore::history {

/// Maps each new line of `hunk` to the old lines that it shares most tokens with. A wrapped line
/// has several successors and a joined line several predecessors. Line numbers are zero-based.
std::multimap<std::uint32_t, std::uint32_t> align_hunk_lines(const diff::FileDiff& file,
                                                             const Hunk& hunk);

/// The lines that one commit removed from any file, indexed by text.
class RemovedLineIndex {
 public:
  explicit RemovedLineIndex(std::vector<diff::FileDiff> files);

  struct Source {
    const diff::FileDiff* file;
    std::uint32_t line;
  };
  /// Returns the removed line that equals `lines[line]`, preferring one with the same neighbors.
  [[nodiscard]] std::optional<Source> find_source(std::span<const std::string_view> lines,
                                                  std::uint32_t line) const;

 private:
  std::vector<diff::FileDiff> files_;
  std::unordered_map<std::uint64_t, Source> sources_;
};

}  // namespace vulnlore::history
