#pragma once

#include <string>
#include <vector>

#include "advisory/commit_index/project.hpp"
#include "advisory/extract/extraction.hpp"
#include "advisory/record/advisory.hpp"

namespace vulnlore::locate {

/// The commits in release `upper` that are not in release `lower`. Either may be nullptr.
struct ReleaseWindow {
  enum class Basis : std::uint8_t {
    /// The advisory states that `upper` is fixed.
    fixed,
    /// The advisory states that `lower` is affected.
    affected,
    /// The advisory's version has no tag; `lower` and `upper` are the nearest releases.
    guessed,
  };
  Basis basis{};
  const commit_index::Release* lower = nullptr;
  const commit_index::Release* upper = nullptr;
  /// Masks of the unreverted commits in `lower` and `upper`.
  std::vector<bool> in_lower;
  std::vector<bool> in_upper;

  [[nodiscard]] bool is_in_lower(const commit_index::CherryPickGroup& group) const;
  [[nodiscard]] bool is_in_upper(const commit_index::CherryPickGroup& group) const;
  [[nodiscard]] bool contains(const commit_index::CherryPickGroup& group) const {
    return !is_in_lower(group) && (upper == nullptr || is_in_upper(group));
  }
};

struct ReleaseBounds {
  /// Sorted newest first.
  std::vector<ReleaseWindow> windows;
  /// The versions that match no tag.
  std::vector<std::string> untagged;
  std::size_t tagged_count = 0;
  /// The product names in the advisory.
  std::vector<std::string> products;
};

/// Returns the affected entries of `advisory` and `extraction`; only those that name `project` if
/// any does.
std::vector<record::Affected> select_affected_entries(const commit_index::IndexedProject& project,
                                                      const record::Advisory& advisory,
                                                      const extract::Extraction& extraction);

ReleaseBounds compute_release_bounds(const commit_index::IndexedProject& project,
                                     const record::Advisory& advisory,
                                     const extract::Extraction& extraction);

}  // namespace vulnlore::locate
