#pragma once

#include "app/report/destination.hpp"
#include "scan/pipeline/scan_result.hpp"

namespace vulnlore::report {

/// Writes and commits `destination`. Notes are printed after a table, or logged in other formats.
void write_scan(Destination& destination, const pipeline::ScanResult& result, bool list_all_files);

}  // namespace vulnlore::report
