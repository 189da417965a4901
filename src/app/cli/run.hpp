#pragma once

// CLI entry points, for the executable and for programs that link the library.

#include <string>
#include <vector>

#include "app/commands/result.hpp"
#include "app/registry/usage_error.hpp"

namespace vulnlore::cli {

using registry::UsageError;

/// Runs `arguments`, such as {"scan", ".", "--top", "5"}. Throws instead of returning status 2.
commands::Status run(std::vector<std::string> arguments);

/// Like `run`, but prints an error to standard error and returns the exit status.
int run_program(std::vector<std::string> arguments);

}  // namespace vulnlore::cli

/// `run_program` with the signature of `main`, for callers that load the library by name.
extern "C" int vulnlore_main(int argc, char** argv);
