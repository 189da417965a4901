#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scan/marks/settings.hpp"
#include "source/codebase/codebase.hpp"

namespace vulnlore::pipeline {

/// Selects the rows of a scan. Without `all`, `top` or `budget`, the defaults apply.
struct RowSelection {
  bool all = false;
  std::optional<std::size_t> top;
  /// Maximum total line count of the selected rows.
  std::optional<std::size_t> budget;
  bool include_marked = false;
  /// If true, selects the leading rows both by score and by score per line, and also explains the
  /// unselected rows if `Scorer::has_fast_explanations`. Used by the HTML report.
  bool is_interactive = false;
};

struct ScanRequest {
  std::filesystem::path path = ".";
  /// The git revision to scan. An empty string selects the work tree.
  std::string revision;
  codebase::FileSelection selection;
  /// Path of a ranker or classifier. An empty path selects the bundled ranker.
  std::filesystem::path model;
  std::vector<std::filesystem::path> fix_lists;
  /// The revision to compare the branch with. An empty string puts all units in scope.
  std::string base_revision;
  marks::Gates gates;
  RowSelection rows;
  bool use_marks = true;
  bool use_settings = true;
  bool use_cache = true;
};

}  // namespace vulnlore::pipeline
