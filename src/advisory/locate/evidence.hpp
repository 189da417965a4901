#pragma once

#include <string>
#include <vector>

#include "advisory/locate/signals.hpp"

namespace vulnlore::locate {

/// Returns short, verifiable phrases that support or contradict `change` as the fix.
std::vector<std::string> describe_evidence(const FixSearch& search, std::size_t change);

}  // namespace vulnlore::locate
