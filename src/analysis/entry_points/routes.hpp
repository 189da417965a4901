#pragma once

// Applies the entry point rules of one file.

#include <string>
#include <vector>

#include "analysis/entry_points/handlers.hpp"
#include "analysis/entry_points/router_graph.hpp"

namespace vulnlore::entry_points {

/// A binding of `handler` to a path or event, with the rule that matched the binding.
struct Route {
  ProcedureRef handler;
  const rules::EntryPointRule* rule = nullptr;
  /// The formatted route, such as "GET /notes".
  std::string label;
  /// The annotation or call; its index is 0 for a rule that matches by name.
  ValueRef registration;
  std::vector<ValueRef> wrappers;
  RouteContext context;
};

/// Returns the routes that `file` declares. Their handlers may be in other files.
std::vector<Route> find_routes(const ProgramView& view, const RouterGraph& graph,
                               std::uint32_t file);

/// Returns the functions and methods of `file` that a user of the library can call.
std::vector<ProcedureRef> find_exported_procedures(const ProgramView& view, std::uint32_t file);

/// Returns true if `patterns` match the name, type, annotation or default value of `parameter`.
bool matches_parameter(const ProgramView& view, std::uint32_t file, const ir::Parameter& parameter,
                       std::span<const rules::Pattern> patterns);

}  // namespace vulnlore::entry_points
