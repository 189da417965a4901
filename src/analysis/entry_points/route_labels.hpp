#pragma once

// The HTTP method and path of a route, and its label.

#include <string>
#include <string_view>

#include "analysis/entry_points/router_graph.hpp"

namespace vulnlore::entry_points {

struct Endpoint {
  /// The upper-case HTTP methods, joined with "|". Empty if the route accepts any method.
  std::string method;
  /// The URL path, without the prefixes of enclosing routers.
  std::string path;
};

/// `registration` has index 0 if `rule` matched `handler` by name.
Endpoint find_endpoint(const ProgramView& view, const RouterGraph& graph,
                       const rules::EntryPointRule& rule, ProcedureRef handler,
                       ValueRef registration);

struct RouteParts {
  std::string_view method;
  std::string_view path;
  std::string_view name;
  std::string_view class_name;
  std::string_view file;
};

/// Replaces the placeholders of `format`, as described for `EntryPointRule::route`.
std::string format_route(std::string_view format, const RouteParts& parts);

}  // namespace vulnlore::entry_points
