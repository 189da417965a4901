#pragma once

#include <filesystem>
#include <span>

#include "app/commands/study.hpp"
#include "app/report/destination.hpp"

namespace vulnlore::report {

/// Writes one row per cell of each experiment, with the cell's state.
void write_study_cells(Destination& destination,
                       std::span<const commands::ExperimentCells> experiments);

void log_study_summary(const study::CellCounts& counts, const std::filesystem::path& directory);

}  // namespace vulnlore::report
