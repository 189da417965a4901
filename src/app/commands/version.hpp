#pragma once

#include <string_view>

namespace vulnlore::commands {

/// Returns the release version, such as "0.1.0".
std::string_view get_version();

}  // namespace vulnlore::commands
