#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "scan/marks/marks.hpp"
#include "scan/pipeline/known_fixes.hpp"
#include "scan/pipeline/scan_request.hpp"
#include "scan/pipeline/scorer.hpp"

namespace vulnlore::pipeline {

/// The loaded and validated inputs of a scan.
struct ScanPlan {
  std::unique_ptr<Scorer> scorer;
  /// The request after merging the repository's settings.
  ScanRequest request;
  codebase::Codebase codebase;
  /// The merge base with `request.base_revision`. Settings and marks are read from this commit, so
  /// that a branch cannot change its own gate.
  std::optional<git::ObjectId> base;
  bool has_settings = false;
  std::vector<marks::Mark> marks;
  /// Number of invalid lines in the marks file; the first 20 are logged as warnings.
  std::size_t invalid_mark_count = 0;
  KnownFixes known_fixes;
};

/// Loads the model, lists the files, and reads the settings, marks and fix lists. Parses no source.
ScanPlan make_scan_plan(ScanRequest request);

}  // namespace vulnlore::pipeline
