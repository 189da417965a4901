#include "analysis/entry_points/route_labels.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace vulnlore::entry_points {
namespace {

constexpr std::array<std::string_view, 7> http_methods{"GET",    "POST", "PUT",    "PATCH",
                                                       "DELETE", "HEAD", "OPTIONS"};

/// Returns the HTTP method in `name`, such as `get`, `GetMapping`, `HttpGet` or `doGet`, or "".
std::string parse_method(std::string_view name) {
  const auto lower_name = to_lower(name);
  std::string_view stem = lower_name;
  if (stem.ends_with("mapping")) stem.remove_suffix(7);
  for (const std::string_view prefix : {"http", "map", "do_", "do", "method", "add_", "on"}) {
    if (stem.starts_with(prefix)) stem.remove_prefix(prefix.size());
  }
  const auto* found =
      std::ranges::find(http_methods, stem, [](auto method) { return to_lower(method); });
  return found == http_methods.end() ? "" : std::string(*found);
}

/// `list` is a string, a constant such as `RequestMethod.GET`, or a list of either.
std::string parse_method_list(const ProgramView& view, ValueRef list) {
  const auto opcode = view.get_opcode(list);
  if (opcode != ir::Opcode::aggregate && opcode != ir::Opcode::call) {
    return parse_method(view.get_name(list));
  }
  std::vector<std::string> methods;
  for (const auto item : view.get_children(list))
    methods.push_back(parse_method(view.get_name(item)));
  std::erase(methods, "");
  return fmt::to_string(fmt::join(methods, "|"));
}

std::string find_method(const ProgramView& view, const RouterGraph& graph, ValueRef call) {
  static const rules::Glob method_keys("method|methods");
  if (const auto option = view.find_option(call, method_keys))
    return parse_method_list(view, *option);
  for (const auto chained : graph.list_chained_calls(call)) {
    if (method_keys.matches(view.get_name(chained))) return parse_method_list(view, chained);
  }
  if (auto method = parse_method(view.get_name(call)); !method.empty()) return method;
  // In Actix's `web::get().to(handler)`, the receiver of `call` names the method.
  return view.get_name(call) == "to" ? parse_method(view.get_name(view.get_operand(call, 0))) : "";
}

/// Returns the path of the first of `annotations` that matches `patterns`.
std::string find_annotated_path(const ProgramView& view, std::span<const ValueRef> annotations,
                                std::span<const rules::Pattern> patterns) {
  const auto found = std::ranges::find_if(
      annotations, [&](ValueRef annotation) { return view.matches_any(patterns, annotation); });
  return found == annotations.end() ? "" : find_path(view, *found).value_or("");
}

}  // namespace

Endpoint find_endpoint(const ProgramView& view, const RouterGraph& graph,
                       const rules::EntryPointRule& rule, ProcedureRef handler,
                       ValueRef registration) {
  Endpoint endpoint;
  if (registration.index != 0) {
    endpoint = {find_method(view, graph, registration), find_path(view, registration).value_or("")};
    // WordPress's `register_rest_route` takes a namespace, then the path as `second`.
    const auto second = view.find_string(view.get_operand(registration, 2));
    if (second && second->starts_with('/')) {
      const auto method = parse_method(endpoint.path);
      endpoint.path = method.empty() ? join_paths(endpoint.path, *second) : *second;
      if (!method.empty()) endpoint.method = method;
    }
  }
  // A Go `ServeMux` pattern may start with the method, as in "GET /path".
  if (const auto space = endpoint.path.find(' ');
      std::ranges::contains(http_methods, endpoint.path.substr(0, space))) {
    endpoint = {endpoint.path.substr(0, space),
                space == std::string::npos ? "" : endpoint.path.substr(space + 1)};
  }
  const auto owner = view.get_owner(handler);
  if (endpoint.method.empty() && owner) endpoint.method = parse_method(view.get_name(handler));
  if (rule.prefix.empty()) return endpoint;
  if (endpoint.path.empty()) {
    endpoint.path = find_annotated_path(view, view.list_annotations(handler), rule.prefix);
  }
  if (owner) {
    const auto prefix = find_annotated_path(view, view.list_annotations(*owner), rule.prefix);
    endpoint.path = join_paths(prefix, endpoint.path);
  }
  if (endpoint.path.empty()) endpoint.path = rule.default_path;
  return endpoint;
}

std::string format_route(std::string_view format, const RouteParts& parts) {
  std::string path(parts.path);
  if (format.contains("{method}") && !path.starts_with('/')) path.insert(0, "/");
  auto controller = parts.class_name;
  if (controller.ends_with("Controller")) controller.remove_suffix(10);
  path = replace_all(replace_all(path, "[controller]", controller), "[action]", parts.name);
  std::string label(format);
  // The path is replaced last, because it may contain a parameter such as "{name}".
  for (const auto& [placeholder, value] :
       std::initializer_list<std::array<std::string_view, 2>>{{"{method}", parts.method},
                                                              {"{name}", parts.name},
                                                              {"{class}", parts.class_name},
                                                              {"{file}", parts.file},
                                                              {"{path}", path}}) {
    label = replace_all(label, placeholder, value);
  }
  return std::string(trim_whitespace(label));
}

}  // namespace vulnlore::entry_points
