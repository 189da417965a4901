#pragma once

#include <span>
#include <string>
#include <vector>

#include "advisory/commit_index/index.hpp"

namespace vulnlore::commit_index {

/// Returns the version in `tag`: "2.3.14" for "STRUTS_2_3_14", "1.56" for "r1rv56", and "" if `tag`
/// has no digits.
std::string parse_tag_version(std::string_view tag);

/// Returns the part of `tag` before its first digit.
std::string_view get_tag_prefix(std::string_view tag);

struct Release {
  std::string tag;
  std::string version;
  CommitPosition commit = 0;
  Timestamp time = 0;
  bool is_pre_release = false;
};

/// A repository's tags, ordered by version. Lookups return nullptr if no release matches.
class ReleaseIndex {
 public:
  ReleaseIndex(std::span<const git::Ref> refs, const CommitIndex& index);

  [[nodiscard]] bool empty() const { return releases_.empty(); }

  /// Returns the release equal to `version`, ignoring differences in spelling.
  [[nodiscard]] const Release* find_exact(std::string_view version) const;
  /// Returns the nearest release below an untagged `version` with the same major version.
  [[nodiscard]] const Release* find_last_below(std::string_view version) const;
  [[nodiscard]] const Release* find_first_above(std::string_view version) const;
  [[nodiscard]] const Release* find_last_on_branch(std::string_view branch) const;

  /// Returns the release that precedes `release` in both version order and time.
  [[nodiscard]] const Release* find_previous(const Release& release) const;
  [[nodiscard]] const Release* find_next(const Release& release) const;

  /// Returns the first release that contains a member of `group` in each release line.
  [[nodiscard]] std::vector<const Release*> find_first_containing(
      const CherryPickGroup& group) const;

 private:
  using Iterator = std::vector<Release>::const_iterator;
  [[nodiscard]] Iterator find_lower_bound(std::string_view version) const;

  const CommitIndex& index_;
  /// Sorted by version, and unique.
  std::vector<Release> releases_;
};

}  // namespace vulnlore::commit_index
