#pragma once

#include "app/report/destination.hpp"
#include "scan/unpatched/unpatched.hpp"

namespace vulnlore::report {

void write_unpatched(Destination& destination, const unpatched::UnpatchedSearch& search,
                     bool list_all_files);

}  // namespace vulnlore::report
