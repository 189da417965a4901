#pragma once

// Finds the access checks that run before a handler, or within it.

#include <map>
#include <string>
#include <vector>

#include "analysis/entry_points/routes.hpp"

namespace vulnlore::entry_points {

/// The guard name of a check that is written in the handler or in an anonymous function.
constexpr std::string_view inline_guard_name = "(inline check)";

/// Finds the guards of routes. Not thread-safe, because name and function results are cached.
class GuardFinder {
 public:
  GuardFinder(const ProgramView& view, const RouterGraph& graph) : view_(view), graph_(graph) {}

  /// Returns the distinct guard names of `route`, with middleware before checks in the handler.
  std::vector<std::string> find_guards(const Route& route);
  /// Returns true if `route` matches the `public_markers` or `public_routes` rules.
  [[nodiscard]] bool is_public(const Route& route) const;
  /// Returns the methods of `type` that its filters name, such as `before_action :load_user`.
  std::vector<std::string> list_filter_names(ClassRef type);

 private:
  struct Filter {
    ValueRef call;
    bool is_skipped;
  };
  enum class NameKind : std::uint8_t { other, excluded, declaration, call };

  [[nodiscard]] bool has_public_marker(ProcedureRef handler) const;
  NameKind classify_name(std::uint32_t file, std::string_view name);
  bool has_rejection(ProcedureRef procedure);
  bool is_guard_procedure(ProcedureRef procedure);
  std::vector<std::string> find_body_guards(ProcedureRef procedure, bool resolves_calls);
  const std::vector<Filter>& get_filters(ClassRef type);
  [[nodiscard]] bool applies_to_method(ValueRef filter, std::string_view method) const;

  void add_guard(std::string_view name);
  bool add_callee(ValueRef call);
  void add_procedure(ProcedureRef procedure);
  void add_body_guards(ProcedureRef procedure);
  void add_option(ValueRef pair, int depth);
  void add_guard_class(ClassRef type);
  void add_expression(ValueRef value, int depth);
  void add_call(ValueRef call, int depth);
  void add_annotation(ValueRef annotation);
  void add_parameters(ProcedureRef handler);
  void add_class(ClassRef type, ProcedureRef handler);
  void add_filter(const Filter& filter, ClassRef type);

  const ProgramView& view_;
  const RouterGraph& graph_;
  std::vector<std::string> guards_;
  int remaining_steps_ = 0;
  std::map<std::pair<std::string_view, std::string_view>, NameKind> name_kinds_;
  std::map<std::pair<std::string_view, std::string_view>, bool> rejection_names_;
  std::map<ProcedureRef, bool> rejections_;
  std::map<ClassRef, std::vector<Filter>> filters_;
};

}  // namespace vulnlore::entry_points
