#pragma once

// CVE and GHSA ids.

#include <set>
#include <string_view>

namespace vulnlore::record {

/// Whether `id` is exactly a CVE id, as the CVE schema defines it.
bool is_cve_id(std::string_view id);

/// Whether `id` has the prefix of a CVE or GHSA id, in any letter case.
bool is_advisory_id(std::string_view id);

/// Returns views of the substrings of `text` that start with "CVE-" or "GHSA-".
std::set<std::string_view> find_advisory_ids(std::string_view text);

}  // namespace vulnlore::record
