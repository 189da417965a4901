#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/dataflow/results.hpp"
#include "analysis/entry_points/entry_points.hpp"

namespace vulnlore::branch {

struct ChangedEntryPoint {
  entry_points::EntryPoint entry_point;
  bool is_new = false;
  /// The guards that the entry point had at the base and no longer has.
  std::vector<std::string> removed_guards;
};

/// Returns the entry points of `head` that are new or have lost a guard. An entry point whose file
/// or handler was renamed is not new; one with another route is.
std::vector<ChangedEntryPoint> find_changed_entry_points(
    std::span<const entry_points::EntryPoint> base, std::span<const entry_points::EntryPoint> head);

/// Returns the flows of `head` that have no counterpart in `base`. Each flow of `base` accounts for
/// one flow, so a copy of an existing flow is new. Line numbers and file renames are ignored.
std::vector<dataflow::Flow> find_new_flows(std::span<const dataflow::Flow> base,
                                           std::span<const dataflow::Flow> head);

}  // namespace vulnlore::branch
