#pragma once

#include "app/registry/command.hpp"

namespace vulnlore::cli {

/// Returns the registry's root command plus the CLI-only `completion` subcommand.
const registry::Command& get_cli_root_command();

}  // namespace vulnlore::cli
