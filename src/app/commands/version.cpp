#include "app/commands/version.hpp"

namespace vulnlore::commands {

std::string_view get_version() { return VULNLORE_VERSION; }

}  // namespace vulnlore::commands
