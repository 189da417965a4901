#include "analysis/entry_points/guards.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/file_name.hpp"

namespace vulnlore::entry_points {
namespace {

using ir::Opcode;
using Role = rules::RoutingRule::Role;

/// The maximum line count of a guard. A longer function is treated as application logic.
constexpr std::uint32_t max_guard_line_count = 40;
constexpr int max_expression_count = 4096;

}  // namespace

GuardFinder::NameKind GuardFinder::classify_name(std::uint32_t file, std::string_view name) {
  const auto [entry, is_new] =
      name_kinds_.try_emplace({view_.program.get_files()[file].family, name}, NameKind::other);
  if (!is_new) return entry->second;
  const auto& guard_rules = view_.get_rules(file).guards;
  if (matches_any_glob(guard_rules.exclude, name) ||
      matches_any_glob(guard_rules.public_markers, name)) {
    entry->second = NameKind::excluded;
  } else if (matches_any_glob(guard_rules.calls, name)) {
    entry->second = NameKind::call;
  } else if (matches_any_glob(guard_rules.declarations, name)) {
    entry->second = NameKind::declaration;
  }
  return entry->second;
}

bool GuardFinder::has_rejection(ProcedureRef procedure) {
  if (const auto found = rejections_.find(procedure); found != rejections_.end())
    return found->second;
  const auto family = view_.program.get_files()[procedure.file].family;
  const auto first_line = view_.program.get_procedure(procedure).start_line;
  const auto is_rejection = [&](ValueRef value) {
    const auto opcode = view_.get_opcode(value);
    if (opcode != Opcode::literal && opcode != Opcode::call && opcode != Opcode::member &&
        opcode != Opcode::global) {
      return false;
    }
    if (view_.program.get_value(value).line > first_line + max_guard_line_count) return false;
    const auto name = view_.get_name(value);
    const auto [entry, is_new] = rejection_names_.try_emplace({family, name});
    if (is_new)
      entry->second = matches_any_glob(view_.get_rules(value.file).guards.rejections, name);
    return entry->second;
  };
  return rejections_[procedure] = std::ranges::any_of(view_.get_body(procedure), is_rejection);
}

bool GuardFinder::is_guard_procedure(ProcedureRef procedure) {
  return procedure.index != 0 &&
         (has_rejection(procedure) || !find_body_guards(procedure, false).empty());
}

std::vector<std::string> GuardFinder::find_body_guards(ProcedureRef procedure,
                                                       bool resolves_calls) {
  std::vector<std::string> names;
  for (const auto value : view_.get_body(procedure)) {
    const auto& call = view_.program.get_value(value);
    if (call.opcode != Opcode::call || call.is_annotation || call.is_constructor) continue;
    const auto name = view_.get_name(value);
    const auto kind = classify_name(value.file, name);
    if (kind == NameKind::call) names.emplace_back(name);
    if (kind == NameKind::call || kind == NameKind::excluded || !resolves_calls) continue;
    const auto targets = view_.program.get_targets(value);
    if (targets.size() != 1 || targets.front().probability < 1) continue;
    const auto target = targets.front().procedure;
    const auto& callee = view_.program.get_procedure(target);
    if (callee.end_line - callee.start_line > max_guard_line_count || !has_rejection(target))
      continue;
    // An included PHP file is named by its path.
    const std::string_view path = view_.program.get_files()[target.file].path;
    names.emplace_back(target.index == 0 ? get_file_name(path) : name);
  }
  return names;
}

void GuardFinder::add_guard(std::string_view name) {
  if (!std::ranges::contains(guards_, name)) guards_.emplace_back(name);
}

/// Adds the callee of `call` and returns true if its name or body identifies it as a guard.
bool GuardFinder::add_callee(ValueRef call) {
  const auto name = view_.get_name(call);
  const auto kind = classify_name(call.file, name);
  if (kind == NameKind::excluded) return false;
  const auto targets = view_.program.get_targets(call);
  if (kind == NameKind::other &&
      (targets.empty() || !is_guard_procedure(targets.front().procedure))) {
    return false;
  }
  add_guard(name);
  return true;
}

void GuardFinder::add_procedure(ProcedureRef procedure) {
  const auto name = view_.get_name(procedure);
  if (name.empty()) return add_body_guards(procedure);
  const auto kind = classify_name(procedure.file, name);
  if (kind == NameKind::excluded) return;
  if (kind != NameKind::other || is_guard_procedure(procedure)) add_guard(name);
}

void GuardFinder::add_body_guards(ProcedureRef procedure) {
  const auto names = find_body_guards(procedure, true);
  for (const auto& guard : names) add_guard(guard);
  if (names.empty() && has_rejection(procedure)) add_guard(inline_guard_name);
}

void GuardFinder::add_call(ValueRef call, int depth) {
  // The guards of `UseGuards(AuthGuard)` and `router.use(auth)` are their arguments.
  if (add_callee(call)) return;
  const bool names_middleware =
      graph_.find_rule(call, Role::middleware) != nullptr || view_.get_name(call) == "Middleware";
  for (const auto argument : view_.get_children(call)) {
    if (names_middleware || !view_.find_string(argument)) add_expression(argument, depth + 1);
  }
}

void GuardFinder::add_option(ValueRef pair, int depth) {
  static const rules::Glob guard_keys(
      "*middleware*|dependencies|decorators|pre*|onRequest|before*|*permission*|*guard*|auth*|"
      "options|config|wrap");
  const auto key = view_.get_name(pair);
  if (!guard_keys.matches(key)) return;
  const auto value = view_.get_operand(pair, 0);
  if (key == "auth" && view_.program.get_value(value).is_string) return add_guard(key);
  // An inline function is named after its key.
  if (view_.get_opcode(value) == Opcode::function && view_.get_name(value) == key) {
    add_body_guards({value.file, view_.program.get_value(value).index});
  } else {
    add_expression(value, depth + 1);
  }
}

/// `type` is a guard if it can deny access, or is a Rust request guard or extractor.
void GuardFinder::add_guard_class(ClassRef type) {
  const auto denies_access = [&](ProcedureRef method) { return has_rejection(method); };
  const auto is_extractor_trait = [&](ir::ValueId base) {
    const ValueRef trait{type.file, base};
    const bool is_generic = view_.get_opcode(trait) == Opcode::generic;
    return view_.get_name(is_generic ? view_.get_operand(trait, 0) : trait)
        .starts_with("FromRequest");
  };
  if (std::ranges::any_of(view_.program.get_class(type).bases, is_extractor_trait) ||
      std::ranges::any_of(view_.list_methods(type), denies_access)) {
    add_guard(view_.get_name(type));
  }
}

void GuardFinder::add_expression(ValueRef value, int depth) {
  if (value.index == 0 || depth == max_depth || --remaining_steps_ < 0) return;
  const auto opcode = view_.get_opcode(value);
  const auto name = view_.get_name(value);
  if (opcode == Opcode::call) return add_call(value, depth);
  if (opcode == Opcode::pair) return add_option(value, depth);
  if (opcode == Opcode::member && name == "class")
    return add_expression(view_.get_operand(value, 0), depth + 1);
  const auto kind = classify_name(value.file, name);
  if (kind == NameKind::excluded || name.starts_with('/')) return;
  if (kind != NameKind::other) return add_guard(name);
  if (const auto procedure = find_callable(view_, value)) return add_procedure(*procedure);
  const auto definition = view_.program.find_definition(value);
  if (view_.get_opcode(definition) == Opcode::aggregate) {
    for (const auto item : view_.get_children(definition)) add_expression(item, depth + 1);
  } else if (view_.get_opcode(definition) == Opcode::call) {
    if (graph_.find_rule(definition, Role::group) == nullptr) add_call(definition, depth + 1);
  } else if (const auto type = view_.program.find_class(value); type && opcode != Opcode::self) {
    add_guard_class(*type);
  }
}

void GuardFinder::add_annotation(ValueRef annotation) {
  const auto name = view_.get_name(annotation);
  const auto first_argument = view_.get_operand(annotation, 1);
  if (std::ranges::contains(guards_, name) && first_argument.index != 0) {
    // A method's `Authorize(Roles = "Admin")` is stricter than its class's `Authorize`.
    const bool is_pair = view_.get_opcode(first_argument) == Opcode::pair;
    const auto argument = is_pair ? view_.get_operand(first_argument, 0) : first_argument;
    add_guard(fmt::format("{}({})", name, view_.get_name(argument)));
  } else {
    add_call(annotation, 0);
  }
}

void GuardFinder::add_parameters(ProcedureRef handler) {
  const auto file = handler.file;
  for (const auto& parameter : view_.program.get_procedure(handler).parameters) {
    for (const auto annotation : parameter.annotations) add_expression({file, annotation}, 0);
    if (view_.get_opcode({file, parameter.default_value}) == Opcode::call) {
      add_call({file, parameter.default_value}, 0);
    }
    // Rust extractors and FastAPI's aliases of `Annotated` reject the request before the handler
    // runs.
    const auto family = view_.program.get_files()[file].family;
    const ValueRef type{file, view_.program.get_value({file, parameter.value}).type};
    if (family != "rust" && family != "python") continue;
    for (const auto part :
         view_.get_opcode(type) == Opcode::generic ? view_.get_children(type) : std::vector{type}) {
      static const rules::Glob unchecked_types(
          "Option|Optional|Json|Form|Query|Path|State|Data|list");
      if (unchecked_types.matches(view_.get_name(part))) break;
      add_expression(part, 0);
    }
  }
}

const std::vector<GuardFinder::Filter>& GuardFinder::get_filters(ClassRef type) {
  const auto [entry, is_new] = filters_.try_emplace(type);
  if (!is_new) return entry->second;
  const auto& definition = view_.program.get_class(type);
  const auto& calls = graph_.get_candidate_calls(type.file);
  for (auto call = std::ranges::lower_bound(calls, ValueRef{type.file, definition.first_value});
       call != calls.end() && call->index < definition.end_value; ++call) {
    if (graph_.find_rule(*call, Role::filter) != nullptr) entry->second.push_back({*call, false});
    if (graph_.find_rule(*call, Role::skip_filter) != nullptr)
      entry->second.push_back({*call, true});
  }
  return entry->second;
}

bool GuardFinder::applies_to_method(ValueRef filter, std::string_view method) const {
  for (const std::string_view key : {"only", "except"}) {
    std::vector<std::string> methods;
    if (const auto option = view_.find_option(filter, rules::Glob(key)))
      methods = view_.list_strings(*option);
    for (const auto chained : graph_.list_chained_calls(filter)) {
      if (view_.get_name(chained) != key) continue;
      for (const auto argument : view_.get_children(chained))
        methods.append_range(view_.list_strings(argument));
    }
    if (!methods.empty()) return std::ranges::contains(methods, method) == (key == "only");
  }
  return true;
}

void GuardFinder::add_filter(const Filter& filter, ClassRef type) {
  for (const auto argument : view_.get_children(filter.call)) {
    const auto name = view_.find_string(argument);
    const auto method = name ? view_.program.find_method(type, *name) : std::nullopt;
    if (filter.is_skipped) {
      if (name) std::erase(guards_, *name);
    } else if (method) {
      add_procedure(*method);
    } else {
      add_expression(argument, 0);
    }
  }
}

void GuardFinder::add_class(ClassRef type, ProcedureRef handler) {
  static const rules::Glob guard_fields("permission_classes|decorators|method_decorators");
  const auto hierarchy = view_.list_hierarchy(type);
  for (const auto ancestor : hierarchy | std::views::reverse) {
    const auto& definition = view_.program.get_class(ancestor);
    for (const auto annotation : definition.annotations) add_call({ancestor.file, annotation}, 0);
    for (const auto base : definition.bases) {
      const auto name = view_.get_name(ValueRef{ancestor.file, base});
      if (name.ends_with("Mixin") && classify_name(ancestor.file, name) >= NameKind::declaration)
        add_guard(name);
    }
    for (const auto& field : definition.members) {
      if (guard_fields.matches(view_.program.get_ir(ancestor.file).get_string(field.name))) {
        add_expression({ancestor.file, field.value}, 0);
      }
    }
    for (const auto& filter : get_filters(ancestor)) {
      if (applies_to_method(filter.call, view_.get_name(handler))) add_filter(filter, type);
    }
  }
}

std::vector<std::string> GuardFinder::list_filter_names(ClassRef type) {
  std::vector<std::string> names;
  for (const auto ancestor : view_.list_hierarchy(type)) {
    for (const auto& filter : get_filters(ancestor)) {
      for (const auto argument : view_.get_children(filter.call)) {
        if (auto name = view_.find_string(argument)) names.push_back(*std::move(name));
      }
    }
  }
  return names;
}

std::vector<std::string> GuardFinder::find_guards(const Route& route) {
  guards_.clear();
  remaining_steps_ = max_expression_count;
  for (const auto hook : route.context.hooks) add_procedure(hook);
  for (const auto middleware : route.context.middleware) {
    if (!view_.program.get_value(middleware).is_string) add_expression(middleware, 0);
  }
  for (const auto wrapper : route.wrappers) add_callee(wrapper);
  if (const auto owner = view_.get_owner(route.handler)) add_class(*owner, route.handler);
  for (const auto annotation : view_.list_annotations(route.handler)) add_annotation(annotation);
  // A marker such as `AllowAnonymous` disables the declared guards.
  if (has_public_marker(route.handler)) guards_.clear();
  add_parameters(route.handler);
  add_body_guards(route.handler);
  return guards_;
}

bool GuardFinder::has_public_marker(ProcedureRef handler) const {
  auto annotations = view_.list_annotations(handler);
  if (const auto owner = view_.get_owner(handler))
    annotations.append_range(view_.list_annotations(*owner));
  return std::ranges::any_of(annotations, [&](ValueRef annotation) {
    return matches_any_glob(view_.get_rules(handler.file).guards.public_markers,
                            view_.get_name(annotation));
  });
}

bool GuardFinder::is_public(const Route& route) const {
  const auto& guard_rules = view_.get_rules(route.handler.file).guards;
  const auto is_marker = [&](ValueRef value) {
    return matches_any_glob(guard_rules.public_markers, view_.get_name(value));
  };
  return has_public_marker(route.handler) ||
         std::ranges::any_of(route.context.middleware, is_marker) ||
         matches_any_glob(guard_rules.public_routes, route.label) ||
         matches_any_glob(guard_rules.public_routes, view_.get_name(route.handler));
}

}  // namespace vulnlore::entry_points
