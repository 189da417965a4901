#pragma once

#include "app/commands/functions.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

void set_function_columns(Destination& destination, const commands::FunctionsOptions& options);
void write_function(Destination& destination, const commands::ListedFunction& listed);

}  // namespace vulnlore::report
