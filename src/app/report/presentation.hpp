#pragma once

// Formatting of numbers and untrusted text, shared by all reports.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/table/cell.hpp"

namespace vulnlore::report {

double round_to_decimals(double value, int decimals);
/// Returns a null cell if `value` is empty.
table::Cell make_cell(std::optional<double> value);

/// Escapes control characters in `text`, and makes it bold if `use_color`.
std::string format_heading(std::string_view text, bool use_color);
/// Joins quotation `segments`. Odd indices are evidence: colored if `use_color`, otherwise in «».
std::string highlight_evidence(std::span<const std::string> segments, bool use_color);

}  // namespace vulnlore::report
