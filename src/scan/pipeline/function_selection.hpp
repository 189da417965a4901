#pragma once

#include <cstdint>
#include <vector>

#include "scan/pipeline/review.hpp"
#include "scan/pipeline/scan_request.hpp"

namespace vulnlore::pipeline {

/// Returns the indices of the functions to list, in output order.
std::vector<std::uint32_t> select_functions(const Review& review, const RowSelection& rows);

}  // namespace vulnlore::pipeline
