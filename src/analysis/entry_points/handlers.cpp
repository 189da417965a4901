#include "analysis/entry_points/handlers.hpp"

#include <algorithm>

namespace vulnlore::entry_points {
namespace {

using ir::Opcode;

bool is_php(const ProgramView& view, ValueRef value) {
  return view.program.get_files()[value.file].family == "php";
}

/// Returns the class of `value`, which may also be `Name::class`, `__CLASS__` or a PHP string.
std::optional<ClassRef> find_named_class(const ProgramView& view, ValueRef value) {
  const auto& program = view.program;
  if (view.get_name(value) == "__CLASS__" || view.get_name(value) == "get_called_class") {
    return view.get_owner({value.file, program.get_value(value).procedure});
  }
  if (view.get_opcode(value) == Opcode::member && view.get_name(value) == "class") {
    return program.find_class(view.get_operand(value, 0));
  }
  if (!program.get_value(value).is_string) return program.find_class(value);
  return is_php(view, value) ? program.find_class(view.get_name(value), value.file) : std::nullopt;
}

/// Returns the class of Laravel's `Route::controller(C::class)->group(...)` that encloses `value`.
std::optional<ClassRef> find_group_controller(const ProgramView& view, ValueRef value) {
  constexpr ir::ValueId max_chain_value_count = 32;
  const auto& closure =
      view.program.get_procedure({value.file, view.program.get_value(value).procedure});
  for (auto id = closure.first_value; id > 0 && closure.first_value - id < max_chain_value_count;
       --id) {
    const ValueRef call{value.file, id};
    if (view.get_opcode(call) == Opcode::call && view.get_name(call) == "controller") {
      return find_named_class(view, view.get_operand(call, 1));
    }
  }
  return std::nullopt;
}

std::optional<ProcedureRef> find_string_callable(const ProgramView& view, ValueRef literal) {
  const auto text = view.get_name(literal);
  const auto separator = text.find_first_of("@:");
  if (separator == std::string_view::npos) {
    if (const auto type = find_group_controller(view, literal))
      return view.program.find_method(*type, text);
    return view.program.find_function(text.substr(text.rfind('\\') + 1), literal.file);
  }
  return view.program.find_class(text.substr(0, separator), literal.file)
      .and_then([&](ClassRef type) {
        return view.program.find_method(type, text.substr(text.find_last_of("@:") + 1));
      });
}

/// Returns the closure that the factory `procedure` returns, if any.
std::optional<ProcedureRef> find_returned_closure(const ProgramView& view, ProcedureRef procedure) {
  for (const auto value : view.get_body(procedure)) {
    const auto& exit = view.program.get_value(value);
    if (exit.opcode != Opcode::exit || exit.index != 0 || exit.procedure != procedure.index)
      continue;
    auto result = view.program.find_definition(view.get_operand(value, 0));
    // Unwraps a type conversion such as `http.HandlerFunc(func...)`.
    if (view.get_opcode(result) == Opcode::call) result = view.get_operand(result, 1);
    if (const auto closure = view.program.find_procedure(result)) return closure;
  }
  return std::nullopt;
}

class HandlerResolver {
 public:
  HandlerResolver(const ProgramView& view, const rules::EntryPointRule& rule)
      : view_(view), rule_(rule) {}

  bool resolve_value(ValueRef value, int depth) {
    if (value.index == 0 || depth == max_depth || --remaining_steps_ < 0) return false;
    const auto definition = view_.program.find_definition(value);
    if (add_class_methods(value)) return true;
    // A wrapper's own closure is not the handler, so the arguments of a call are tried first.
    if (view_.get_opcode(definition) == Opcode::call && resolve_call(definition, depth + 1))
      return true;
    if (const auto procedure = find_callable(view_, value)) return add_procedure(*procedure);
    return view_.get_opcode(definition) == Opcode::aggregate &&
           resolve_arguments(definition, depth + 1);
  }

  /// `list` is a call, an array of middleware and a handler, or an options object.
  bool resolve_arguments(ValueRef list, int depth) {
    const auto arguments = view_.get_children(list);
    auto candidates = arguments;
    // Outside PHP a string is a path, an event or an option.
    std::erase_if(candidates, [&](ValueRef argument) {
      if (view_.get_opcode(argument) == Opcode::pair) {
        return !rule_.handler_key.matches(view_.get_name(argument));
      }
      const bool is_path = depth == 0 && argument == arguments.front();
      return (is_path || !is_php(view_, list)) && view_.find_string(argument).has_value();
    });
    if (!rule_.is_handler_first) std::ranges::reverse(candidates);
    for (const auto candidate : candidates) {
      const bool is_pair = view_.get_opcode(candidate) == Opcode::pair;
      if (resolve_value(is_pair ? view_.get_operand(candidate, 0) : candidate, depth)) {
        std::ranges::remove_copy(arguments, std::back_inserter(result.middleware), candidate);
        return true;
      }
      // Stops at an unresolved handler, so that preceding middleware is not reported as a handler.
      if (depth == 0 && !rule_.is_handler_first && !is_option(candidate)) break;
    }
    return false;
  }

  Handlers result;

 private:
  [[nodiscard]] bool is_option(ValueRef value) const {
    const auto opcode = view_.get_opcode(view_.program.find_definition(value));
    return opcode == Opcode::literal || opcode == Opcode::aggregate;
  }

  bool add_procedure(ProcedureRef procedure) {
    result.procedures.push_back(procedure);
    return true;
  }

  bool add_class_methods(ValueRef value) {
    const auto type = rule_.methods.empty() ? std::nullopt : find_named_class(view_, value);
    if (!type) return false;
    for (const auto method : view_.list_methods(*type)) {
      const auto& definition = view_.program.get_procedure(method);
      if (definition.is_public && !definition.is_constructor &&
          rule_.methods.matches(view_.get_name(method))) {
        add_procedure(method);
      }
    }
    return !result.procedures.empty();
  }

  bool resolve_call(ValueRef call, int depth) {
    const auto name = view_.get_name(call);
    if (name == "bind" || name == "as_view")
      return resolve_value(view_.get_operand(call, 0), depth);
    if (resolve_arguments(call, depth)) {
      result.wrappers.push_back(call);
      return true;
    }
    const auto targets = view_.program.get_targets(call);
    if (targets.empty()) return false;
    const auto closure = find_returned_closure(view_, targets.front().procedure);
    return closure && add_procedure(*closure);
  }

  const ProgramView& view_;
  const rules::EntryPointRule& rule_;
  /// The remaining step budget. On shared values, the search is exponential in the depth.
  int remaining_steps_ = 256;
};

}  // namespace

std::optional<ProcedureRef> find_callable(const ProgramView& view, ValueRef value) {
  if (const auto procedure = view.program.find_procedure(value)) return procedure;
  if (!is_php(view, value)) return std::nullopt;
  const auto definition = view.program.find_definition(value);
  if (view.program.get_value(definition).is_string) return find_string_callable(view, definition);
  if (view.get_opcode(definition) != Opcode::aggregate) return std::nullopt;
  const auto method = view.find_string(view.get_operand(definition, 1));
  const auto type = method ? find_named_class(view, view.get_operand(definition, 0)) : std::nullopt;
  return type ? view.program.find_method(*type, *method) : std::nullopt;
}

Handlers resolve_handler(const ProgramView& view, ValueRef value,
                         const rules::EntryPointRule& rule) {
  HandlerResolver resolver(view, rule);
  resolver.resolve_value(value, 1);
  return std::move(resolver.result);
}

std::vector<Handlers> resolve_registration(const ProgramView& view, ValueRef call,
                                           const rules::EntryPointRule& rule) {
  std::vector<Handlers> results;
  for (const auto argument : view.get_children(call)) {
    for (const auto item : view.list_items(argument)) {
      if (item != argument && view.get_opcode(item) == Opcode::aggregate &&
          view.find_option(item, rule.handler_key)) {
        results.push_back(resolve_handler(view, item, rule));
      }
    }
  }
  if (!results.empty()) return results;
  HandlerResolver resolver(view, rule);
  resolver.resolve_arguments(call, 0);
  return {std::move(resolver.result)};
}

}  // namespace vulnlore::entry_points
