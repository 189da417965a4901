#pragma once

#include <span>

#include "app/commands/mark.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

void write_mark_list(Destination& destination, std::span<const marks::ListedMark> listed);
void log_mark_edit(const commands::MarkEdit& edit);

}  // namespace vulnlore::report
