#pragma once

#include <string>
#include <vector>

#include "app/commands/flows.hpp"

namespace vulnlore::report {

/// Describes the files that were read, the resolved calls, the applied bounds and the failed gates.
std::vector<std::string> describe_program(const commands::ProgramSummary& summary,
                                          const commands::ProgramOptions& options);

}  // namespace vulnlore::report
