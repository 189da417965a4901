#pragma once

// Blame that continues past the latest edit: a line is followed through wrapping, renamed
// variables and moves between files, back to the commit that first wrote it.

#include <compare>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "source/git/log.hpp"

namespace vulnlore::history {

enum class TraceDepth : std::uint8_t {
  /// Only finds the commits that changed the line or an adjacent one, up to the line's latest edit.
  neighbors,
  /// Follows edits of the line within its file.
  edits,
  /// Also follows moves, which requires the entire diff of each commit that added the line.
  moves,
};

struct LineQuery {
  std::string path;
  git::ObjectId blob;
  /// One-based.
  std::uint32_t line = 0;
  TraceDepth depth = TraceDepth::edits;
};

/// Commits are indices into CommitLog::commits.
struct LineOrigins {
  /// Per query, the commits that wrote or edited the line, newest first.
  std::vector<std::vector<std::uint32_t>> authors;
  /// All authors, and the commits that moved a queried line or changed a line adjacent to one.
  std::set<std::uint32_t> related_commits;
  /// True if a required blob is missing from the clone.
  bool is_incomplete = false;
};

/// The blobs of `queries` must be the versions in `tip`, which must be in `log`.
LineOrigins trace_lines(const git::Repository& repository, const git::CommitLog& log,
                        const git::ObjectId& tip, std::span<const LineQuery> queries);

}  // namespace vulnlore::history
