#pragma once

#include <string>
#include <vector>

#include "app/commands/representations.hpp"
#include "base/table/cell.hpp"

namespace vulnlore::report {

/// Appends one column per metric, then one for an object that maps each n-gram to its count.
void append_column_names(const commands::RepresentationSelection& selection,
                         std::vector<std::string>& columns);
void append_cells(const commands::RepresentationValues& values, std::vector<table::Cell>& row);

}  // namespace vulnlore::report
