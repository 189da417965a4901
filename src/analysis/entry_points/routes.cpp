#include "analysis/entry_points/routes.hpp"

#include <algorithm>
#include <set>

#include "analysis/entry_points/route_labels.hpp"

namespace vulnlore::entry_points {
namespace {

using ir::Opcode;
using rules::EntryPointRule;
using Kind = EntryPointRule::Kind;

class RouteFinder {
 public:
  RouteFinder(const ProgramView& view, const RouterGraph& graph, std::uint32_t file)
      : view_(view), graph_(graph), file_(file), ir_(view.program.get_ir(file)) {}

  void apply_rule(const EntryPointRule& rule) {
    if (!matches_file(rule)) return;
    if (rule.kind == Kind::registration) {
      for (const auto call : graph_.get_candidate_calls(file_)) match_registration(rule, call);
    } else if (rule.kind == Kind::exported_binding) {
      for (const auto& binding : ir_.bindings) match_export(rule, binding);
    } else if (rule.kind == Kind::script) {
      match_script(rule);
    } else {
      for (std::uint32_t index = 1; index < ir_.procedures.size(); ++index) {
        match_procedure(rule, {file_, index});
      }
    }
  }

  std::vector<Route> routes;

 private:
  /// Returns the file path with a leading slash, so that "*/api/*" also matches at the root.
  [[nodiscard]] std::string get_rooted_path() const {
    return '/' + view_.program.get_files()[file_].path;
  }

  bool matches_file(const EntryPointRule& rule) {
    if (!rule.file.empty() && !rule.file.matches(get_rooted_path())) return false;
    if (!rule.unless_file.empty() && rule.unless_file.matches(get_rooted_path())) return false;
    const auto matches_string = [&](ir::StringId id) {
      return rule.if_string.matches(ir_.get_string(id));
    };
    if (!rule.if_string.empty() &&
        std::ranges::none_of(std::views::iota(std::size_t{0}, ir_.strings.size()), matches_string))
      return false;
    if (rule.imports.empty()) return true;
    if (!modules_) {
      modules_.emplace();
      for (ir::ValueId id = 1; id < ir_.values.size(); ++id) {
        if (ir_.values[id].opcode == Opcode::import)
          modules_->insert(ir_.get_name(ir_.get_operand(id, 0)));
      }
    }
    return std::ranges::any_of(*modules_, [&](auto name) { return rule.imports.matches(name); });
  }

  [[nodiscard]] bool uses_any(ProcedureRef procedure,
                              std::span<const rules::Pattern> patterns) const {
    return std::ranges::any_of(view_.get_body(procedure), [&](ValueRef value) {
      const auto opcode = view_.get_opcode(value);
      return (opcode == Opcode::call || opcode == Opcode::global || opcode == Opcode::member) &&
             view_.matches_any(patterns, value);
    });
  }

  [[nodiscard]] bool extends_any(ClassRef type, std::span<const rules::Pattern> patterns) const {
    return std::ranges::any_of(view_.list_hierarchy(type), [&](ClassRef ancestor) {
      return std::ranges::any_of(view_.program.get_class(ancestor).bases, [&](ir::ValueId base) {
        return view_.matches_any_type(patterns, {ancestor.file, base});
      });
    });
  }

  [[nodiscard]] bool matches_class(const EntryPointRule& rule, ProcedureRef handler) const {
    const auto owner = view_.get_owner(handler);
    if (!owner) return rule.class_name.empty() && rule.extends.empty();
    const auto name = view_.get_name(*owner);
    return (rule.class_name.empty() || rule.class_name.matches(name)) &&
           !rule.unless_class.matches(name) &&
           (rule.extends.empty() || extends_any(*owner, rule.extends));
  }

  [[nodiscard]] bool matches_handler(const EntryPointRule& rule, ProcedureRef handler) const {
    const auto& procedure = view_.program.get_procedure(handler);
    const auto has_parameter = [&](const ir::Parameter& parameter) {
      return matches_parameter(view_, handler.file, parameter, rule.parameter);
    };
    const auto is_excluded = [&](ir::ValueId annotation) {
      return view_.matches_any(rule.unless_annotation, {handler.file, annotation});
    };
    const auto is_resolved = [](const resolution::Caller& caller) {
      return caller.probability > 0.5F;
    };
    return procedure.has_body &&
           (!rule.is_public || (procedure.is_public && !procedure.is_static)) &&
           matches_class(rule, handler) && !rule.unless_name.matches(view_.get_name(handler)) &&
           (rule.parameter.empty() || std::ranges::any_of(procedure.parameters, has_parameter)) &&
           std::ranges::none_of(procedure.annotations, is_excluded) &&
           (!rule.is_uncalled ||
            std::ranges::none_of(view_.program.get_callers(handler), is_resolved)) &&
           (rule.uses.empty() || uses_any(handler, rule.uses)) &&
           (rule.unless_uses.empty() || !uses_any(handler, rule.unless_uses));
  }

  [[nodiscard]] bool matches_call(const EntryPointRule& rule, ValueRef call) const {
    if (!view_.matches_any(rule.patterns, call) || view_.matches_any(rule.unless, call))
      return false;
    const auto path = find_path(view_, call).value_or("");
    return (rule.path.empty() || rule.path.matches(path)) && !rule.unless_path.matches(path);
  }

  void add_route(const EntryPointRule& rule, ProcedureRef handler, ValueRef registration,
                 const Handlers& handlers, std::string_view name) {
    if (!matches_handler(rule, handler)) return;
    if (registration.index != 0 && !matched_.emplace(registration, handler).second) return;
    auto [method, path] = find_endpoint(view_, graph_, rule, handler, registration);
    RouteContext context{.path = std::move(path)};
    if (registration.index != 0) context = graph_.find_context(registration, handler, context.path);
    context.middleware.append_range(handlers.middleware);
    const auto owner = view_.get_owner(handler);
    auto label = format_route(rule.route, {.method = method,
                                           .path = context.path,
                                           .name = name,
                                           .class_name = owner ? view_.get_name(*owner) : "",
                                           .file = view_.program.get_files()[file_].path});
    routes.push_back(
        {handler, &rule, std::move(label), registration, handlers.wrappers, std::move(context)});
  }

  void match_registration(const EntryPointRule& rule, ValueRef call) {
    if (!matches_call(rule, call)) return;
    for (const auto& handlers : resolve_registration(view_, call, rule)) {
      for (const auto handler : handlers.procedures) {
        add_route(rule, handler, call, handlers, view_.get_name(handler));
      }
    }
  }

  void match_export(const EntryPointRule& rule, const ir::Binding& binding) {
    const auto name = ir_.get_string(binding.name);
    if (binding.is_exported == 0 || !rule.name.matches(name)) return;
    const auto handlers = resolve_handler(view_, {file_, binding.value}, rule);
    for (const auto handler : handlers.procedures)
      add_route(rule, handler, {file_, 0}, handlers, name);
  }

  void match_script(const EntryPointRule& rule) {
    if (!rule.name.matches(get_rooted_path()) || !view_.program.get_includers(file_).empty())
      return;
    const ProcedureRef top_level{file_, 0};
    const bool runs_code = std::ranges::any_of(view_.get_body(top_level), [&](ValueRef value) {
      const auto name = view_.get_name(value);
      return view_.get_opcode(value) == Opcode::call && name != "include" && name != "define" &&
             name != "dirname" && !view_.program.get_value(value).is_annotation;
    });
    if (runs_code) add_route(rule, top_level, {file_, 0}, {}, "");
  }

  void match_procedure(const EntryPointRule& rule, ProcedureRef handler) {
    const auto name = view_.get_name(handler);
    if (rule.kind == Kind::annotation) {
      for (const auto annotation : view_.list_annotations(handler)) {
        if (matches_call(rule, annotation)) add_route(rule, handler, annotation, {}, name);
      }
    } else if (!name.empty() && !view_.program.get_procedure(handler).is_constructor &&
               rule.name.matches(name)) {
      add_route(rule, handler, {file_, 0}, {}, name);
    }
  }

  const ProgramView& view_;
  const RouterGraph& graph_;
  std::uint32_t file_;
  const ir::FileIr& ir_;
  std::optional<std::set<std::string_view>> modules_;
  /// The (registration, handler) pairs that a rule has matched; later rules skip these pairs.
  std::set<std::pair<ValueRef, ProcedureRef>> matched_;
};

void add_exported_value(const ProgramView& view, ValueRef value, bool is_nested,
                        std::vector<ProcedureRef>& procedures) {
  const auto definition = view.program.find_definition(value);
  if (const auto procedure = view.program.find_procedure(value)) {
    procedures.push_back(*procedure);
  } else if (view.get_opcode(definition) == Opcode::aggregate && !is_nested) {
    for (const auto entry : view.get_children(definition)) {
      const bool is_pair = view.get_opcode(entry) == Opcode::pair;
      add_exported_value(view, is_pair ? view.get_operand(entry, 0) : entry, true, procedures);
    }
  } else if (const auto type = view.program.find_class(value)) {
    for (const auto method : view.list_methods(*type)) {
      if (view.program.get_procedure(method).is_public) procedures.push_back(method);
    }
  }
}

}  // namespace

std::vector<Route> find_routes(const ProgramView& view, const RouterGraph& graph,
                               std::uint32_t file) {
  if (view.program.get_ir(file).procedures.empty()) return {};
  RouteFinder finder(view, graph, file);
  for (const auto& rule : view.get_rules(file).entry_points) finder.apply_rule(rule);
  return std::move(finder.routes);
}

std::vector<ProcedureRef> find_exported_procedures(const ProgramView& view, std::uint32_t file) {
  const auto& file_ir = view.program.get_ir(file);
  std::vector<ProcedureRef> procedures;
  if (view.program.get_files()[file].family == "javascript") {
    for (const auto& binding : file_ir.bindings) {
      if (binding.is_exported != 0)
        add_exported_value(view, {file, binding.value}, false, procedures);
    }
  } else {
    for (std::uint32_t index = 1; index < file_ir.procedures.size(); ++index) {
      const auto& procedure = file_ir.procedures[index];
      const bool is_local = procedure.class_index == ir::no_index && procedure.parent != 0 &&
                            procedure.parent != ir::no_index;
      if (procedure.is_public && procedure.name != 0 && !is_local)
        procedures.push_back({file, index});
    }
  }
  std::erase_if(procedures, [&](ProcedureRef exported) {
    const auto& procedure = view.program.get_procedure(exported);
    return !procedure.has_body || procedure.parameters.empty();
  });
  return procedures;
}

bool matches_parameter(const ProgramView& view, std::uint32_t file, const ir::Parameter& parameter,
                       std::span<const rules::Pattern> patterns) {
  const auto matches_call = [&](ir::ValueId id) {
    return view.get_opcode({file, id}) == Opcode::call && view.matches_any(patterns, {file, id});
  };
  return view.matches_any_type(patterns, {file, parameter.value}) ||
         matches_call(parameter.default_value) ||
         std::ranges::any_of(parameter.annotations, matches_call);
}

}  // namespace vulnlore::entry_points
