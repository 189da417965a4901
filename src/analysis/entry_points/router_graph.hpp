#pragma once

// The graph of routers: group and mount relations, and the middleware of each router.

#include <map>
#include <string>
#include <vector>

#include "analysis/entry_points/program_view.hpp"

namespace vulnlore::entry_points {

/// The path prefixes and middleware that a route inherits from its routers.
struct RouteContext {
  /// The route's path with all prefixes.
  std::string path;
  /// Middleware calls, such as `router.use(auth)`, and the middleware arguments of groups and
  /// mounts.
  std::vector<ValueRef> middleware;
  /// Functions that an annotation registers as middleware.
  std::vector<ProcedureRef> hooks;
  /// Identifies the innermost router within the enclosing function of the registration.
  ValueRef router;
};

class RouterGraph {
 public:
  explicit RouterGraph(const ProgramView& view);

  /// `registration` is the call or annotation that registers `handler` for the relative `path`.
  [[nodiscard]] RouteContext find_context(ValueRef registration, ProcedureRef handler,
                                          std::string path) const;
  /// Returns the calls that are chained onto `call`, in order.
  [[nodiscard]] std::vector<ValueRef> list_chained_calls(ValueRef call) const;
  /// Returns the calls of `file` that may match a registration rule.
  [[nodiscard]] const std::vector<ValueRef>& get_candidate_calls(std::uint32_t file) const {
    return candidate_calls_[file];
  }
  /// Returns the rule with `role` that matches `call`, or null.
  [[nodiscard]] const rules::RoutingRule* find_rule(ValueRef call,
                                                    rules::RoutingRule::Role role) const;

 private:
  class Walker;

  struct Middleware {
    ValueRef call;
    rules::RoutingRule::Scope scope;
    std::optional<ProcedureRef> hook;
  };
  struct Mount {
    ValueRef call;
    ValueRef argument;
    const rules::RoutingRule* rule;
  };

  void index_call(ValueRef call);
  void index_hooks(std::uint32_t file);
  /// Returns the file of Django's `include("app.urls")`.
  [[nodiscard]] std::optional<std::uint32_t> find_included_module(ValueRef call) const;
  /// Returns the definition of the receiver of `call`. Direct calls of one file share one key.
  [[nodiscard]] ValueRef find_router(ValueRef call) const;

  const ProgramView& view_;
  std::vector<std::vector<ValueRef>> candidate_calls_;
  std::map<std::string, std::uint32_t> files_by_reversed_path_;
  std::map<ValueRef, ValueRef> next_calls_;
  std::multimap<ValueRef, Middleware> middleware_;
  std::multimap<ValueRef, Mount> value_mounts_;
  std::multimap<ProcedureRef, Mount> procedure_mounts_;
};

/// Returns the path argument of a routing call or annotation.
std::optional<std::string> find_path(const ProgramView& view, ValueRef call);
/// Joins `prefix` and `path` with exactly one slash.
std::string join_paths(std::string_view prefix, std::string_view path);

}  // namespace vulnlore::entry_points
