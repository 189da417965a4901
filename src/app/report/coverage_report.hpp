#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "source/codebase/coverage.hpp"

namespace vulnlore::report {

/// Describes the parsed, excluded and skipped files. `verb` starts the first line, e.g. "Scanned".
std::vector<std::string> describe_coverage(const codebase::Coverage& coverage,
                                           std::string_view verb, bool list_all_files);

}  // namespace vulnlore::report
