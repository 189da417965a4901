#pragma once

// Parsing and formatting of version ranges as single-line text.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "advisory/version/range.hpp"

namespace vulnlore::version {

/// Formats `ranges` in package-url `vers` notation: "vers:generic/>=2.7|<2.7.10". Returns "" if
/// `ranges` contain no version.
std::string format_vers(std::vector<Range> ranges);

/// Parses a record's version field: `vers`, comparisons (">= 1.0, < 1.4", "prior to 2"),
/// "1.0 - 1.4", "1.4 and earlier", a list, or one version. Returns nullopt for "n/a" and free text.
/// "!=" splits the range around its version, and "vers:none/*" has no ranges.
std::optional<std::vector<Range>> parse_ranges(std::string_view text,
                                               Scheme scheme = Scheme::generic);

/// Joins adjacent ranges such as ">= 1" and "< 2", whose union would otherwise be every version.
std::vector<Range> join_half_open_ranges(const std::vector<Range>& ranges, Scheme scheme);

}  // namespace vulnlore::version
