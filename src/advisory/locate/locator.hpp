#pragma once

#include <string>
#include <vector>

#include "advisory/locate/weights.hpp"

namespace vulnlore::locate {

/// Minimum confidence for a candidate to be reported as convincing.
constexpr double confidence_threshold = 0.5;

/// A change that may be the fix.
struct FixCandidate {
  /// The representative commit, followed by its cherry-picks on other branches.
  std::vector<git::ObjectId> commits;
  /// Calibrated probability that the change is a fix.
  double confidence = 0;
  /// True if the advisory links the commit or the commit's subject has the advisory's id.
  bool is_stated = false;
  /// Index of the change; nullopt for a linked commit that is unreachable from all branches and
  /// tags.
  std::optional<std::size_t> change;
  std::vector<std::string> evidence;
};

struct LocateResult {
  /// Sorted by descending confidence.
  std::vector<FixCandidate> candidates;
  /// Conditions that make the result less reliable.
  std::vector<std::string> warnings;

  [[nodiscard]] bool is_confident() const {
    return !candidates.empty() && candidates.front().confidence >= confidence_threshold;
  }
};

/// Returns the tag of the first release that contains `candidate` in each release line.
std::vector<std::string> find_first_releases(const commit_index::IndexedProject& project,
                                             const FixCandidate& candidate);

/// Scores every change in `project` as the fix for `advisory`, and returns the top
/// `max_candidates`.
LocateResult locate_fix(const commit_index::IndexedProject& project, const LocatorModel& weights,
                        const record::Advisory& advisory, const extract::Extraction& extraction,
                        std::size_t max_candidates);

/// If `candidates` contain both a merge and a commit that the merge brought in, removes the
/// lower-ranked commit, so that a fix list contains each change once.
void remove_duplicate_merges(const commit_index::IndexedProject& project,
                             std::vector<FixCandidate>& candidates);

}  // namespace vulnlore::locate
