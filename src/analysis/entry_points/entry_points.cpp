#include "analysis/entry_points/entry_points.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/entry_points/guards.hpp"
#include "analysis/entry_points/missing_guards.hpp"
#include "base/parallel.hpp"

namespace vulnlore::entry_points {
namespace {

using Kind = rules::EntryPointRule::Kind;
using RoutesByHandler = std::map<ProcedureRef, std::vector<Route>>;

constexpr float exported_probability = 0.3F;
/// Entry points below this probability, such as `main`, are not expected to have guards.
constexpr float min_guarded_probability = 0.6F;

RoutesByHandler collect_routes(const ProgramView& view, const RouterGraph& graph,
                               GuardFinder& finder) {
  std::vector<std::vector<Route>> routes_by_file(view.program.get_files().size());
  run_in_parallel(routes_by_file.size(),
                  [&](std::size_t file) { routes_by_file[file] = find_routes(view, graph, file); });
  RoutesByHandler routes;
  for (auto& route : routes_by_file | std::views::join)
    routes[route.handler].push_back(std::move(route));
  for (auto& [handler, handler_routes] : routes) {
    // A rule for uncalled functions, or one that matches by name, is a fallback for a handler whose
    // registration was not found.
    const auto is_registered = [](const Route& route) {
      return route.registration.index != 0 && !route.rule->is_uncalled;
    };
    if (std::ranges::any_of(handler_routes, is_registered)) {
      std::erase_if(handler_routes, std::not_fn(is_registered));
    } else if (handler_routes.front().rule->kind != Kind::exported_binding) {
      handler_routes.resize(1);
    }
  }
  std::erase_if(routes, [&](const auto& entry) {
    const auto owner = view.get_owner(entry.first);
    return owner && entry.second.front().rule->kind == Kind::function &&
           std::ranges::contains(finder.list_filter_names(*owner), view.get_name(entry.first));
  });
  return routes;
}

EntryPoint make_entry_point(const ProgramView& view, ProcedureRef handler,
                            bool has_input_parameters) {
  const auto& file = view.program.get_files()[handler.file];
  const auto& procedure = view.program.get_procedure(handler);
  EntryPoint entry_point{.procedure = handler,
                         .path = file.path,
                         .name = ir::format_procedure_name(file.ir, handler.index),
                         .start_line = procedure.start_line,
                         .end_line = procedure.end_line};
  for (const auto& parameter : procedure.parameters) {
    const auto& trusted = view.get_rules(handler.file).trusted_parameters;
    // Source rules cannot match a request that is destructured, as in `({ body }) => ...`.
    const bool is_destructured_request = file.family == "javascript" &&
                                         &parameter == procedure.parameters.data() &&
                                         file.ir.get_name(parameter.value).empty();
    if ((has_input_parameters || is_destructured_request) &&
        !matches_parameter(view, handler.file, parameter, trusted)) {
      entry_point.inputs.push_back(parameter.value);
    }
  }
  return entry_point;
}

EntryPoint merge_routes(const ProgramView& view, GuardFinder& finder,
                        std::span<const Route> routes) {
  constexpr std::size_t max_label_count = 4;
  const auto& rule = *routes.front().rule;
  auto entry_point = make_entry_point(view, routes.front().handler, rule.has_input_parameters);
  entry_point.probability = rule.probability;
  entry_point.returns_html = rule.returns_html;
  entry_point.guards = finder.find_guards(routes.front());
  for (const auto& route : routes.subspan(1)) {
    if (entry_point.guards.empty()) break;
    const auto guards = finder.find_guards(route);
    std::erase_if(entry_point.guards,
                  [&](const auto& name) { return !std::ranges::contains(guards, name); });
  }
  std::vector<std::string_view> labels;
  for (const auto& route : routes) {
    if (labels.size() <= max_label_count && !std::ranges::contains(labels, route.label)) {
      labels.push_back(labels.size() < max_label_count ? std::string_view(route.label) : "...");
    }
  }
  entry_point.route = fmt::to_string(fmt::join(labels, ", "));
  if (routes.front().handler.index != 0 && view.get_name(routes.front().handler).empty()) {
    entry_point.name = routes.front().label;
  }
  return entry_point;
}

std::vector<std::string> make_group_keys(const ProgramView& view, const Route& route) {
  const auto kind = route.rule->kind;
  const auto owner = view.get_owner(route.handler);
  const auto& file = view.program.get_files()[route.registration.file];
  std::vector<std::string> keys;
  if (kind == Kind::registration || (kind == Kind::annotation && !owner)) {
    keys.push_back(
        fmt::format("router {} {}", route.context.router.file, route.context.router.index));
  }
  if (owner) keys.push_back(fmt::format("class {} {}", owner->file, owner->index));
  keys.push_back("file " + file.path);
  if (kind == Kind::registration) return keys;
  std::string_view directory = file.path;
  directory = directory.substr(0, directory.rfind('/') + 1);
  keys.push_back(fmt::format("directory {} {}", file.family, directory));
  // File-based routing has one directory per route.
  if (kind == Kind::exported_binding) keys.emplace_back("exports");
  return keys;
}

void add_exported_procedures(const ProgramView& view, const RoutesByHandler& routes,
                             std::vector<EntryPoint>& entry_points) {
  std::set<ProcedureRef> procedures;
  for (std::uint32_t file = 0; file < view.program.get_files().size(); ++file) {
    procedures.insert_range(find_exported_procedures(view, file));
  }
  for (const auto procedure : procedures) {
    if (routes.contains(procedure)) continue;
    auto& entry_point = entry_points.emplace_back(make_entry_point(view, procedure, true));
    entry_point.route = "exported";
    entry_point.probability = exported_probability;
  }
}

}  // namespace

std::vector<EntryPoint> find_entry_points(const resolution::Program& program,
                                          const rules::RuleSet& rule_set, bool include_exported) {
  const ProgramView view(program, rule_set);
  const RouterGraph graph(view);
  GuardFinder finder(view, graph);
  const auto routes = collect_routes(view, graph, finder);
  std::vector<EntryPoint> entry_points;
  std::vector<GuardedHandler> handlers;
  for (const auto& handler_routes : routes | std::views::values) {
    const auto& entry_point = entry_points.emplace_back(merge_routes(view, finder, handler_routes));
    auto& handler = handlers.emplace_back(entry_point.guards);
    const auto& route = handler_routes.front();
    if (entry_point.probability >= min_guarded_probability &&
        (!entry_point.guards.empty() || !finder.is_public(route))) {
      handler.group_keys = make_group_keys(view, route);
      handler.is_read_only =
          route.label.starts_with("GET ") || view.get_name(route.handler) == "get";
    }
  }
  auto missing_guards = find_missing_guards(handlers);
  for (auto [entry_point, missing_guard] : std::views::zip(entry_points, missing_guards)) {
    entry_point.missing_guard = std::move(missing_guard);
  }
  if (include_exported) add_exported_procedures(view, routes, entry_points);
  std::ranges::stable_sort(entry_points, {}, [](const EntryPoint& entry_point) {
    return std::tie(entry_point.path, entry_point.start_line);
  });
  return entry_points;
}

}  // namespace vulnlore::entry_points
