#pragma once

#include <cstddef>
#include <filesystem>

#include <string>
#include <vector>
#include "app/study/runner.hpp"
#include "base/table/cell.hpp"

namespace vulnlore::study {

/// The columns of cells.csv and of `study --dry-run`.
std::vector<std::string> get_cell_columns();
std::vector<table::Cell> make_cell_row(const std::string& experiment, const StudyCell& cell);

struct CellCounts {
  std::size_t total = 0;
  std::size_t done = 0;
  std::size_t failed = 0;
};

/// Writes report.html, cells.csv and one CSV file per experiment from the finished cells.
CellCounts write_study_report(const StudyDesign& design, const StudyKind& kind,
                              const StudyRunner& runner, const std::filesystem::path& directory);

}  // namespace vulnlore::study
