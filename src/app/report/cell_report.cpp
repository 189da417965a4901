#include "app/report/cell_report.hpp"

#include <fmt/format.h>

#include "base/logging.hpp"
#include "base/text.hpp"

namespace vulnlore::report {

void write_study_cells(Destination& destination,
                       std::span<const commands::ExperimentCells> experiments) {
  destination.set_columns(study::get_cell_columns());
  for (const auto& [experiment, cells] : experiments) {
    for (const auto& cell : cells) destination.write_row(study::make_cell_row(experiment, cell));
  }
}

void log_study_summary(const study::CellCounts& counts, const std::filesystem::path& directory) {
  log_info(fmt::format("{} of {} done, {} failed: see {}", counts.done,
                       format_count(counts.total, "cell"), counts.failed,
                       (directory / "report.html").string()));
}

}  // namespace vulnlore::report
