#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "advisory/check/finding.hpp"
#include "app/commands/advisories.hpp"

namespace vulnlore::commands {

struct CheckOptions {
  AdvisoryInput input;
  /// The repository path; empty skips the repository check.
  std::filesystem::path repository;
  bool no_cache = false;
};

/// A finding with its advisory id, source location and quoted evidence.
struct CheckRow {
  std::string id;
  std::string location;
  /// "prose", "repository", or the location of the other record.
  std::string against;
  check::Finding finding;
  /// Alternating context and evidence segments of the description.
  std::vector<std::string> quotation;
};

/// Finding counts, indexed by verdict.
using VerdictCounts = std::array<std::size_t, 5>;

/// Calls `on_row` for every finding, agreements included. A disagreement gives `Status::findings`.
Result<VerdictCounts> check_advisories(const CheckOptions& options,
                                       const std::function<void(CheckRow)>& on_row);

}  // namespace vulnlore::commands
