#pragma once

#include "app/commands/flows.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

void write_flows(Destination& destination, const commands::FlowList& list,
                 const commands::FlowsOptions& options);

/// Uses the columns of `write_flows`, with a null `cwe` and the entry point's route as `name`.
void write_call_paths(Destination& destination, const commands::CallPathList& list,
                      const commands::FlowsOptions& options);

}  // namespace vulnlore::report
