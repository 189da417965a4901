#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <memory>
#include "app/commands/result.hpp"
#include "app/commands/source_options.hpp"
#include "scan/pipeline/scan_result.hpp"

namespace vulnlore::commands {

struct ScanOptions {
  SourceOptions source;
  /// The model file; empty selects the bundled model.
  std::filesystem::path model;
  std::vector<std::filesystem::path> fix_lists;

  bool all = false;
  std::optional<std::size_t> top;
  std::optional<std::size_t> budget;
  /// The revision to compare the branch with. Empty lists functions of the entire codebase.
  std::string since;
  std::vector<std::string> fail_on;
  bool show_marked = false;
  bool no_marks = false;
  bool no_settings = false;
  bool no_cache = false;
  /// If true, rows are selected and explained for a report with client-side sorting and filtering.
  bool is_interactive = false;
  /// The caller's output file. The command throws if it is the marks file or the settings file.
  std::filesystem::path output_file;
};

Result<std::unique_ptr<pipeline::ScanResult>> run_scan(const ScanOptions& options);

}  // namespace vulnlore::commands
