#pragma once

// Formats an advisory as single-line OSV or CVE 5 JSON. No ecosystem or package name is inferred.

#include <string>

#include "advisory/record/advisory.hpp"

namespace vulnlore::record {

/// Vendor, product and `vers` go under each entry's `database_specific`.
std::string format_osv(const Advisory& advisory);

/// Formats a complete CVE record. Required fields that `advisory` does not have get placeholders:
/// the all-zero UUID for the organization and CVE-0000-0000 for the id.
std::string format_cve5(const Advisory& advisory);

}  // namespace vulnlore::record
