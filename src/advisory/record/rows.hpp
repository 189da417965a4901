#pragma once

// Advisories as CSV or JSON Lines rows, including the rows that `read` writes.

#include <span>

#include "advisory/record/advisory.hpp"
#include "base/formats/row_reader.hpp"

namespace vulnlore::record {

std::span<const formats::Field> get_row_fields();

/// Advisory::id is empty if `row` has no id. Throws an Error without a file name.
Advisory parse_row(const formats::Row& row);

/// Returns State::rejected if `description` starts with a CVE rejection notice.
State infer_state(std::string_view description);

}  // namespace vulnlore::record
