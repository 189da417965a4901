#pragma once

// Decides whether versions from two sources can be compared, and removes differences of notation.

#include <string>
#include <string_view>
#include <vector>

#include "advisory/extract/extraction.hpp"

namespace vulnlore::check {

/// Returns `version` without digits and dots: "" for "1.2.3", "-rc" for "2.0-rc1".
/// Two versions with different formats have no reliable order.
std::string get_version_format(std::string_view version);

/// Whether `fixed` increments one component of `last_affected`, as 3.1.33 and 3.2.0 do for 3.1.32.
/// The major version counts only if it is the only component.
bool is_next_version(std::string_view last_affected, std::string_view fixed);

/// Removes product names ("Java SE: 11.0.4") from the bounds of `recorded`, and a distribution's
/// epoch and revision ("1:1.5.1-2") unless `claims` have revisions too.
std::vector<version::Range> strip_packaging(const record::Affected& recorded,
                                            const std::vector<extract::Claim>& claims);

/// Each major version from 2 on is a separate Go module, whose path ends in "/vN". Removes the
/// `claims` about other modules than `recorded`, and starts its ranges at its major version.
void restrict_to_go_module(record::Affected& recorded, std::vector<extract::Claim>& claims);

/// Returns `name` without the "/vN" suffix of a Go module path.
std::string_view strip_major_suffix(std::string_view name);

}  // namespace vulnlore::check
