#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advisory/version/order.hpp"

namespace vulnlore::version {

/// Sets either `exact` or any of the other bounds; an empty bound is unbounded. `exact` and
/// `last_affected` may name a branch ("2.7.x"). A range without bounds contains every version.
struct Range {
  std::string introduced;
  std::string fixed;
  std::string last_affected;
  std::string exact;
  /// The range starts just after `introduced`.
  bool is_start_exclusive = false;

  bool operator==(const Range&) const = default;
};

/// A position between versions: just below `version`, just above it, or above its entire branch.
struct Bound {
  enum class Side { lowest, below, above, above_branch, highest };
  Side side = Side::lowest;
  std::string version;
};

Bound get_lower_bound(const Range& range);
Bound get_upper_bound(const Range& range);
std::weak_ordering compare(const Bound& left, const Bound& right, Scheme scheme = Scheme::generic);

bool contains(const Range& range, std::string_view version, Scheme scheme = Scheme::generic);

/// Returns the union of `ranges` as sorted, disjoint ranges.
std::vector<Range> merge_ranges(std::vector<Range> ranges, Scheme scheme = Scheme::generic);

/// Whether `range` contains no version, because its end is not above its start.
bool is_empty(const Range& range, Scheme scheme = Scheme::generic);

/// Returns the parts of `range` outside `holes`, which must be sorted and disjoint.
std::vector<Range> subtract_ranges(const Range& range, std::span<const Range> holes,
                                   Scheme scheme = Scheme::generic);

/// Whether a single element of `outer` contains `inner`. Merge `outer` first to test its union.
bool covers_range(std::span<const Range> outer, const Range& inner,
                  Scheme scheme = Scheme::generic);

/// Returns "2.7" for "2.7.x" or "2.7.*", and nullopt for a version without a wildcard.
std::optional<std::string> parse_branch(std::string_view version);

/// Returns the first version of the following branch: "2.8" for "2.7".
std::string get_next_branch(std::string_view branch);

/// Whether `version` starts with all the parts of `branch`, as 2.7.10 does with 2.7.
bool is_on_branch(std::string_view version, std::string_view branch);

/// Whether `version` looks like a git commit id, which no version scheme can order.
bool is_commit_id(std::string_view version);

/// Formats `range` as in ">= 2.7, < 2.7.10".
std::string format_range(const Range& range);

}  // namespace vulnlore::version
