#include "analysis/entry_points/router_graph.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace vulnlore::entry_points {
namespace {

using ir::Opcode;
using Role = rules::RoutingRule::Role;
using Scope = rules::RoutingRule::Scope;

rules::PatternIndex index_patterns(const rules::EntryPointRules& family_rules) {
  rules::PatternIndex index;
  for (const auto& rule : family_rules.entry_points) {
    if (rule.kind != rules::EntryPointRule::Kind::registration) continue;
    for (const auto& pattern : rule.patterns) index.add_pattern(pattern, 0);
  }
  for (const auto& rule : family_rules.routing) {
    for (const auto& pattern : rule.patterns) index.add_pattern(pattern, 0);
  }
  return index;
}

std::vector<ValueRef> find_candidate_calls(const ir::FileIr& file, std::uint32_t file_index,
                                           const rules::PatternIndex& index) {
  std::vector<ValueRef> calls;
  std::vector<std::optional<bool>> is_candidate(file.strings.size());
  for (ir::ValueId id = 1; id < file.values.size(); ++id) {
    const auto& value = file.values[id];
    if (value.opcode != Opcode::call || value.is_annotation) continue;
    auto& cached = is_candidate[value.name];
    if (!cached) cached = !index.find_candidates(rules::get_pattern_name(file, id)).empty();
    if (*cached) calls.push_back({file_index, id});
  }
  return calls;
}

/// Returns `path` reversed plus '/', so that a path suffix search becomes a prefix search.
std::string reverse_path(std::string_view path) {
  return std::string(path.rbegin(), path.rend()) + '/';
}

/// Returns true if `value` is a call result or a parameter, rather than a facade such as `Route`.
bool is_router_instance(const ProgramView& view, ValueRef value) {
  return view.get_opcode(value) == Opcode::call || view.get_opcode(value) == Opcode::parameter;
}

template <class Key, class Item>
auto find_all(const std::multimap<Key, Item>& map, Key key) {
  const auto [begin, end] = map.equal_range(key);
  return std::ranges::subrange(begin, end) | std::views::values;
}

}  // namespace

/// Traverses the routers between a registration and the application, innermost router first.
class RouterGraph::Walker {
 public:
  Walker(const RouterGraph& graph, RouteContext& context)
      : graph_(graph), view_(graph.view_), context_(context) {}

  /// `call` adds the route, or a router that contains it, to the receiver of `call`.
  void visit_registration(ValueRef call) {
    if (!enter_value(call)) return;
    std::vector routers{call};
    visit_middleware(call, call);
    visit_receivers(call, routers);
    for (const auto chained : graph_.list_chained_calls(call)) {
      visit_middleware(chained, call);
      routers.push_back(chained);
    }
    for (const auto router : routers) {
      if (visit_first_mount(find_all(graph_.value_mounts_, router))) return;
    }
    visit_procedure({call.file, view_.program.get_value(call).procedure});
  }

  /// Visits the group or mount that `procedure` is passed to, or whose argument it returns.
  /// For top-level code, visits the mount that includes the file.
  void visit_procedure(ProcedureRef procedure) {
    visit_first_mount(find_all(graph_.procedure_mounts_, procedure));
  }

 private:
  bool enter_value(ValueRef value) {
    constexpr std::size_t max_visit_count = 64;
    return visited_.size() < max_visit_count && visited_.insert(value).second;
  }

  void add_prefix(ValueRef call, const rules::RoutingRule& rule) {
    static const rules::Glob prefix_keys("prefix|url_prefix");
    const auto option = view_.find_option(call, prefix_keys);
    const auto prefix = option ? view_.find_string(*option) : find_path(view_, call);
    if (prefix && (option || rule.has_relative_path || prefix->starts_with('/'))) {
      context_.path = join_paths(*prefix, context_.path);
    }
  }

  /// Adds the arguments of `call`, except for strings and `mounted`.
  void add_arguments(ValueRef call, ValueRef mounted) {
    for (const auto argument : view_.get_children(call)) {
      if (argument != mounted && !view_.find_string(argument))
        context_.middleware.push_back(argument);
    }
  }

  bool visit_first_mount(auto mounts) {
    for (const auto& [call, argument, rule] : mounts) {
      if (visited_.contains(call)) continue;
      add_prefix(call, *rule);
      add_arguments(call, argument);
      visit_registration(call);
      return true;
    }
    return false;
  }

  [[nodiscard]] bool is_in_scope(const Middleware& middleware, ValueRef registration) const {
    const auto call = middleware.call;
    if (call == registration) return false;
    const bool is_ordered =
        call.file == registration.file &&
        view_.program.get_value(call).procedure == view_.program.get_value(registration).procedure;
    if (is_ordered && middleware.scope == (call < registration ? Scope::earlier : Scope::later)) {
      return false;
    }
    const auto path = find_path(view_, call);
    return !path || !path->starts_with('/') ||
           context_.path.starts_with(path->substr(0, path->find_first_of("*:{")));
  }

  void visit_middleware(ValueRef router, ValueRef registration) {
    constexpr std::size_t max_middleware_count = 256;
    for (const auto& middleware :
         find_all(graph_.middleware_, router) | std::views::take(max_middleware_count)) {
      if (!is_in_scope(middleware, registration)) continue;
      if (middleware.hook) {
        context_.hooks.push_back(*middleware.hook);
      } else {
        context_.middleware.push_back(middleware.call);
      }
    }
  }

  /// Returns the call that passes the router `parameter` to its function, with the argument.
  [[nodiscard]] std::optional<std::pair<ValueRef, ValueRef>> find_argument(
      ValueRef parameter) const {
    const auto& value = view_.program.get_value(parameter);
    const auto callers = view_.program.get_callers({parameter.file, value.procedure});
    if (callers.empty()) return std::nullopt;
    const auto call = std::ranges::max(callers, {}, &resolution::Caller::probability).call;
    return std::pair(call, view_.get_operand(call, value.index + 1));
  }

  /// Follows the receiver of `call` through derived routers, and appends each to `routers`.
  void visit_receivers(ValueRef call, std::vector<ValueRef>& routers) {
    constexpr int max_chain_length = 256;
    auto position = call;
    auto router = graph_.find_router(call);
    for (int step = 0; step < max_chain_length; ++step) {
      visit_middleware(router, position);
      routers.push_back(router);
      if (view_.get_opcode(router) == Opcode::parameter) {
        const auto argument = find_argument(router);
        if (!argument || !enter_value(router)) return;
        position = argument->first;
        router = view_.program.find_definition(argument->second);
        continue;
      }
      if (view_.get_opcode(router) != Opcode::call) return;
      if (const auto* rule = graph_.find_rule(router, Role::group)) {
        add_prefix(router, *rule);
        add_arguments(router, {});
        position = router;
      }
      if (view_.program.get_value(router).is_direct) return;
      const auto receiver = graph_.find_router(router);
      // `Route::middleware("auth")->get(...)` is not attached to the facade.
      if (!is_router_instance(view_, receiver) && !view_.program.get_value(router).is_statement &&
          graph_.find_rule(router, Role::middleware) != nullptr) {
        context_.middleware.push_back(router);
      }
      router = receiver;
    }
  }

  const RouterGraph& graph_;
  const ProgramView& view_;
  RouteContext& context_;
  std::set<ValueRef> visited_;
};

RouterGraph::RouterGraph(const ProgramView& view)
    : view_(view), candidate_calls_(view.program.get_files().size()) {
  const auto files = view.program.get_files();
  std::unordered_map<std::string_view, rules::PatternIndex> indexes;
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    if (files[file].family == "python")
      files_by_reversed_path_[reverse_path(files[file].path)] = file;
    if (!indexes.contains(files[file].family)) {
      indexes.emplace(files[file].family, index_patterns(view.get_rules(file)));
    }
  }
  run_in_parallel(files.size(), [&](std::size_t file) {
    candidate_calls_[file] =
        find_candidate_calls(files[file].ir, file, indexes.at(files[file].family));
  });
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    for (const auto call : candidate_calls_[file]) index_call(call);
    index_hooks(file);
  }
}

const rules::RoutingRule* RouterGraph::find_rule(ValueRef call, Role role) const {
  for (const auto& rule : view_.get_rules(call.file).routing) {
    if (rule.role == role && view_.matches_any(rule.patterns, call)) return &rule;
  }
  return nullptr;
}

ValueRef RouterGraph::find_router(ValueRef call) const {
  if (view_.program.get_value(call).is_direct) return {call.file, 0};
  const auto router = view_.program.find_definition(view_.get_operand(call, 0));
  return view_.get_opcode(router) == Opcode::self ? ValueRef{call.file, 0} : router;
}

void RouterGraph::index_call(ValueRef call) {
  // Indexes every link of the call chain, since the chain may include calls that match no rule.
  for (auto link = call; !view_.program.get_value(link).is_direct;) {
    const auto receiver = view_.get_operand(link, 0);
    if (view_.get_opcode(receiver) != Opcode::call || !next_calls_.emplace(receiver, link).second)
      break;
    link = receiver;
  }
  if (const auto* rule = find_rule(call, Role::middleware)) {
    const auto router = find_router(call);
    if (view_.program.get_value(call).is_statement || is_router_instance(view_, router)) {
      middleware_.emplace(router, Middleware{call, rule->scope, std::nullopt});
    }
  }
  const auto* rule = find_rule(call, Role::mount);
  if (rule == nullptr) rule = find_rule(call, Role::group);
  if (rule == nullptr) return;
  for (const auto argument : view_.get_children(call)) {
    const Mount mount{call, argument, rule};
    auto definition = view_.program.find_definition(argument);
    if (const auto procedure = view_.program.find_procedure(argument)) {
      procedure_mounts_.emplace(*procedure, mount);
      continue;
    }
    if (view_.get_opcode(definition) != Opcode::call) continue;
    for (const auto& target : view_.program.get_targets(definition) | std::views::take(1)) {
      procedure_mounts_.emplace(target.procedure, mount);
    }
    if (const auto file = find_included_module(definition)) {
      procedure_mounts_.emplace(ProcedureRef{*file, 0}, mount);
    }
    // Koa mounts the result of `router.routes()`, so the mounted router is the receiver.
    if (view_.get_name(definition) == "routes" && !view_.program.get_value(definition).is_direct) {
      definition = find_router(definition);
    }
    value_mounts_.emplace(definition, mount);
  }
}

std::optional<std::uint32_t> RouterGraph::find_included_module(ValueRef call) const {
  const auto module = view_.get_name(call) == "include"
                          ? view_.find_string(view_.get_operand(call, 1))
                          : std::nullopt;
  if (!module) return std::nullopt;
  const auto suffix = reverse_path(replace_all(*module, ".", "/") + ".py");
  const auto found = files_by_reversed_path_.lower_bound(suffix);
  if (found == files_by_reversed_path_.end() || !found->first.starts_with(suffix))
    return std::nullopt;
  return found->second;
}

void RouterGraph::index_hooks(std::uint32_t file) {
  const auto& procedures = view_.program.get_ir(file).procedures;
  for (std::uint32_t index = 0; index < procedures.size(); ++index) {
    for (const auto id : procedures[index].annotations) {
      if (find_rule({file, id}, Role::middleware) == nullptr) continue;
      middleware_.emplace(find_router({file, id}),
                          Middleware{{file, id}, Scope::all, ProcedureRef{file, index}});
    }
  }
}

std::vector<ValueRef> RouterGraph::list_chained_calls(ValueRef call) const {
  constexpr std::size_t max_chain_length = 256;
  std::vector<ValueRef> calls;
  for (auto next = next_calls_.find(call);
       next != next_calls_.end() && calls.size() < max_chain_length;
       next = next_calls_.find(next->second)) {
    calls.push_back(next->second);
  }
  return calls;
}

RouteContext RouterGraph::find_context(ValueRef registration, ProcedureRef handler,
                                       std::string path) const {
  RouteContext context{.path = std::move(path), .router = find_router(registration)};
  Walker walker(*this, context);
  walker.visit_registration(registration);
  if (view_.program.get_value(registration).is_annotation) walker.visit_procedure(handler);
  // Skips chained calls, so that `r.With(auth).Get(...)` has the same router key as `r.Get(...)`.
  for (int depth = 0; depth < max_depth && next_calls_.contains(context.router); ++depth) {
    context.router = find_router(context.router);
  }
  if (!is_router_instance(view_, context.router)) {
    const ProcedureRef scope{registration.file, view_.program.get_value(registration).procedure};
    context.router = {registration.file, view_.program.get_procedure(scope).first_value};
  }
  return context;
}

std::optional<std::string> find_path(const ProgramView& view, ValueRef call) {
  static const rules::Glob path_keys(
      "path|url|uri|value|rule|pattern|template|urlPatterns|url_path");
  const auto first = view.get_operand(call, 1);
  auto strings = view.list_strings(first);
  if (strings.empty())
    strings = view.list_strings(view.find_option(call, path_keys).value_or(first));
  return strings.empty() ? std::nullopt : std::optional(std::move(strings.front()));
}

std::string join_paths(std::string_view prefix, std::string_view path) {
  if (path.empty() || prefix.empty()) return std::string(prefix).append(path);
  if (prefix.ends_with('/')) prefix.remove_suffix(1);
  return std::string(prefix).append(path.starts_with('/') ? "" : "/").append(path);
}

}  // namespace vulnlore::entry_points
