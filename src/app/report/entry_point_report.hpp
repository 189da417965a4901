#pragma once

#include <string>

#include "app/commands/flows.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

void write_entry_points(Destination& destination, const commands::EntryPointList& list,
                        const commands::ProgramOptions& options);

/// Returns a one-line description of `change`: a new entry point, or the removed guards.
std::string describe_change(const branch::ChangedEntryPoint& change);

}  // namespace vulnlore::report
