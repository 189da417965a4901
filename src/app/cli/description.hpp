#pragma once

#include <string>

#include "app/registry/command.hpp"

namespace vulnlore::cli {

/// Serializes `command`, its options and its subcommands. The build generates the manual pages and
/// Python's signatures from the returned JSON.
std::string describe_as_json(const registry::Command& command);

}  // namespace vulnlore::cli
