#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/result.hpp"
#include "app/commands/source_options.hpp"
#include "scan/branch/program_changes.hpp"

namespace vulnlore::commands {

struct ProgramOptions {
  SourceOptions source;
  /// Directories of rules that extend the bundled rules.
  std::vector<std::filesystem::path> rule_directories;
  /// If true, a library's exported functions are also entry points.
  bool exported = false;
  /// If not empty, only changes since the merge base with this revision are returned.
  std::string since;
  /// "new-flow", "new-entry-point" or "removed-guard". A failed gate gives `Status::findings`.
  std::vector<std::string> fail_on;
  bool no_cache = false;
};

/// Coverage statistics of the program analysis.
struct ProgramSummary {
  codebase::Coverage coverage;
  resolution::CallStatistics calls;
  std::size_t entry_point_count = 0;
  std::vector<dataflow::AppliedBound> bounds;
  std::vector<std::string> failed_gates;
};

struct EntryPointList {
  /// If `since` is set, contains only entry points that are new or have a removed guard.
  std::vector<branch::ChangedEntryPoint> entry_points;
  ProgramSummary summary;
};

Result<EntryPointList> list_entry_points(const ProgramOptions& options);

struct FlowsOptions : ProgramOptions {
  /// CWE ids or weakness names. Empty selects all.
  std::vector<std::string> weaknesses;
  std::optional<std::size_t> top;
};

struct FlowList {
  /// In descending order of score. With `since`, only new flows.
  std::vector<dataflow::Flow> flows;
  /// The number of flows before `top` is applied.
  std::size_t total_count = 0;
  /// Populated only if `since` is set.
  std::vector<branch::ChangedEntryPoint> changed_entry_points;
  ProgramSummary summary;
};

Result<FlowList> list_flows(const FlowsOptions& options);

struct CallPathList {
  std::vector<dataflow::CallPath> paths;
  /// The number of paths before `top` is applied.
  std::size_t total_count = 0;
  ProgramSummary summary;
};

/// Returns the call paths from entry points to `target`, which is FILE:LINE.
Result<CallPathList> list_call_paths(const FlowsOptions& options, const std::string& target);

}  // namespace vulnlore::commands
