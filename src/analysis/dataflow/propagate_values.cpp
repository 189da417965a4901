#include <algorithm>
#include <bit>
#include <ranges>

#include "analysis/dataflow/propagator.hpp"
#include "analysis/ir/template_lowering.hpp"
#include "analysis/resolution/evaluator.hpp"

namespace vulnlore::dataflow {

using ir::Opcode;
using rules::Weakness;

Propagator::Propagator(const Program& program, const rules::RuleSet& rule_set,
                       WeaknessSet weaknesses)
    : program_(program),
      index_(program),
      matcher_(program, rule_set),
      views_(program),
      solver_(program, weaknesses) {}

TaintGraph Propagator::propagate_taint(std::span<const entry_points::EntryPoint> entry_points) && {
  for (const auto& source : matcher_.find_sources()) add_source(source);
  for (std::uint32_t file = 0; file < program_.get_files().size(); ++file) add_view_sources(file);
  for (const auto& entry_point : entry_points) {
    const auto file = entry_point.procedure.file;
    if (entry_point.returns_html) html_handlers_.insert(entry_point.procedure);
    if (entry_point.route == "exported") exported_procedures_.insert(entry_point.procedure);
    // Exported functions without callers rank higher: their paths include their callees' paths.
    const bool is_outermost = exported_procedures_.contains(entry_point.procedure) &&
                              program_.get_callers(entry_point.procedure).empty();
    const float probability = std::min(entry_point.probability * (is_outermost ? 1.6F : 1), 1.0F);
    for (const auto input : entry_point.inputs) {
      const auto filter = matcher_.get_type_filter({file, program_.get_value({file, input}).type});
      solver_.add_source({file, input}, ContextKind::entry_point, probability, ~filter.removed);
    }
  }
  while (const auto id = solver_.take_fact()) {
    fact_id_ = *id;
    fact_ = solver_.get_fact(*id);
    file_ = solver_.get_context(fact_.context).seed.file;
    ir_ = &program_.get_ir(file_);
    family_ = program_.get_files()[file_].family;
    for (const auto use : index_.get_uses(make_reference(fact_.value))) visit_use(use);
  }
  return std::move(solver_).take_graph();
}

/// Adds a low-probability XSS source for each field that the view `file` reads from a global,
/// because such objects are usually stored records that users wrote.
void Propagator::add_view_sources(std::uint32_t file) {
  static const rules::Glob trusted_names(
      "$_*|$globals|*conf*|*cfg*|*lang*|*setting*|*locale*|form|html");
  constexpr float stored_record_probability = 0.15F;
  const auto& view = program_.get_files()[file];
  if (!view.is_template && (view.family != "php" || !view.ir.classes.empty())) return;
  for (ir::ValueId id = 0; id < view.ir.values.size(); ++id) {
    const auto& value = view.ir.values[id];
    if ((value.opcode != Opcode::member && value.opcode != Opcode::element) || value.procedure != 0)
      continue;
    const auto object = view.ir.get_first_version(view.ir.get_operand(id, 0));
    const auto opcode = view.ir.values[object].opcode;
    const auto name = view.ir.get_name(object);
    const bool is_variable = view.is_template || name.starts_with('$');
    if ((opcode == Opcode::global && is_variable && !trusted_names.matches(name)) ||
        opcode == Opcode::self) {
      solver_.add_source({file, id}, ContextKind::source, stored_record_probability,
                         rules::make_weakness_set(Weakness::cross_site_scripting));
    }
  }
}

void Propagator::add_source(const MatchedSource& source) {
  const auto& [value, rule] = source;
  const auto& ir = program_.get_ir(value.file);
  const auto add_seed = [&](ir::ValueId seed) {
    solver_.add_source({value.file, seed}, ContextKind::source, rule->probability,
                       rule->weaknesses & ~get_call_filter(value).removed);
  };
  if (rule->outputs == 0) add_seed(value.index);
  if (ir.values[value.index].opcode != Opcode::call) return;
  for (std::uint32_t position = 0; const auto operand : ir.get_operands(value.index)) {
    if (contains_operand(rule->outputs, position)) add_seed(index_.find_output(value, position));
    // A callback of a source call receives input, as in `request.on("data", chunk => ...)`.
    if (position++ > 0 && ir.values[operand].opcode == Opcode::function) {
      const auto& parameters = ir.procedures[ir.values[operand].index].parameters;
      if (!parameters.empty()) add_seed(parameters.front().value);
    }
  }
}

void Propagator::add_hit(ir::ValueId sink, const rules::SinkRule& rule, float probability) {
  add_hit(sink, static_cast<Weakness>(std::countr_zero(rule.weaknesses)),
          rule.probability * probability);
}

/// Whether a condition, a sanitizer or a caller may still make the path `value` safe.
bool Propagator::is_tested_or_returned(ir::ValueId value, int depth) {
  constexpr int max_depth = 3;
  constexpr std::size_t max_use_count = 8;
  return std::ranges::any_of(
      index_.get_uses(make_reference(value)) | std::views::take(max_use_count), [&](Use use) {
        const auto user = make_reference(use.user);
        const auto opcode = get_value(use.user).opcode;
        if (opcode == Opcode::exit) return depth < 2;
        const auto filter = opcode == Opcode::check ? validation_.get_filter(user)
                                                    : matcher_.match_rules(user).sanitizer;
        return (filter.removed & rules::make_weakness_set(Weakness::path_traversal)) != 0 ||
               (depth < max_depth && is_tested_or_returned(use.user, depth + 1));
      });
}

void Propagator::add_inferred_hit(ir::ValueId sink, Syntax syntax) {
  if (syntax == Syntax::unknown) return;
  if (syntax == Syntax::file_path) {
    if (!is_tested_or_returned(sink, 0)) add_hit(sink, Weakness::path_traversal, 0.25F, true);
    return;
  }
  // A call that receives the string may escape it, or turn its placeholders into parameters.
  const auto weakness =
      syntax == Syntax::html ? Weakness::cross_site_scripting : Weakness::sql_injection;
  for (const auto use : index_.get_uses(make_reference(sink))) {
    if (get_value(use.user).opcode != Opcode::call) continue;
    const auto& matched = matcher_.match_rules(make_reference(use.user));
    if ((matched.sanitizer.removed & rules::make_weakness_set(weakness)) != 0) return;
  }
  if (syntax == Syntax::shell) add_hit(sink, Weakness::command_injection, 0.4F, true);
  if (syntax == Syntax::view_redirect) add_hit(sink, Weakness::open_redirect, 0.9F);
  if (syntax == Syntax::sql) add_hit(sink, Weakness::sql_injection, 0.7F, true);
  if (syntax == Syntax::sql_fragment) add_hit(sink, Weakness::sql_injection, 0.6F, true);
  if (syntax == Syntax::html) add_hit(sink, Weakness::cross_site_scripting, 0.5F, true);
}

void Propagator::visit_use(Use use) {
  const auto& user = get_value(use.user);
  switch (user.opcode) {
    case Opcode::variable:
    case Opcode::cast:
      return visit_variable(use.user);
    case Opcode::merge:
      if (use.position == 0 && ir_->get_name(use.user) == "&&") return;
      return add_transfer({use.user, fact_.label});
    case Opcode::check:
    case Opcode::output:
      if (use.position != 0) return;
      return add_transfer(
          {use.user, fact_.label, 1, validation_.get_filter(make_reference(use.user))});
    case Opcode::member:
      return visit_member(use.user);
    case Opcode::element:
      return visit_element(use);
    case Opcode::pair:
      return visit_pair(use);
    case Opcode::aggregate:
      return visit_aggregate(use);
    case Opcode::concatenation:
      return visit_concatenation(use);
    case Opcode::operation:
      return visit_operation(use);
    case Opcode::store:
      return visit_store(use);
    case Opcode::call:
      return visit_call(use);
    case Opcode::exit:
      return visit_exit(use.user);
    default:
      return;
  }
}

void Propagator::visit_variable(ir::ValueId variable) {
  const auto filter = matcher_.get_type_filter(make_reference(get_value(variable).type));
  add_transfer({variable, fact_.label, 1, filter});
  if (family_ == "php" && get_value(variable).procedure == 0) store_in_global(variable);
}

void Propagator::visit_member(ir::ValueId member) {
  if (fact_.label == selected_by_input) return;
  if (fact_.label > any_element && fact_.label != make_field_label(ir_->get_name(member))) return;
  auto filter = matcher_.match_rules(make_reference(member)).sanitizer;
  const auto field =
      resolution::Evaluator(program_.get_symbols()).find_declaration(make_reference(member));
  filter.add_filter(matcher_.get_type_filter(field.type));
  add_transfer({member, whole_value, fact_.label == any_element ? 0.6F : 0.98F, filter});
}

void Propagator::visit_element(Use use) {
  if (use.position == 0) {
    if (fact_.label == selected_by_input) return;
    // A list of objects keeps the label of their tainted field.
    const bool is_field = fact_.label > any_element;
    if (is_field) add_transfer({use.user, fact_.label, 0.8F});
    return add_transfer({use.user, whole_value, is_field ? 0.5F : 0.98F});
  }
  // A tainted key does not taint the element that it selects.
  if (fact_.label != whole_value) return;
  if (family_ == "c") add_hit(use.user, Weakness::array_index, 0.5F);
  if (family_ == "javascript") {
    add_transfer({use.user,
                  selected_by_input,
                  0.9F,
                  {.removed = ~rules::make_weakness_set(Weakness::prototype_pollution)}});
  }
}

void Propagator::visit_pair(Use use) {
  if (use.position == 1) return add_transfer({use.user, any_element, 0.5F});
  if (fact_.label == whole_value) {
    for (const auto* sink : matcher_.match_rules(make_reference(use.user)).sinks) {
      add_hit(use.user, *sink);
    }
  }
  // The call matches a keyword argument to its parameter.
  if (get_value(use.user).is_keyword) return add_transfer({use.user, fact_.label});
  if (fact_.label == selected_by_input) return;
  const auto name = ir_->get_name(use.user);
  add_transfer({use.user, name.empty() ? any_element : make_field_label(name),
                fact_.label == whole_value ? 1 : 0.7F});
}

void Propagator::visit_aggregate(Use use) {
  // The first element of a list is its command or its query, as in `["ls", path]`.
  const bool keeps_label = use.position == 0 || fact_.label != whole_value;
  add_transfer({use.user, keeps_label ? fact_.label : any_element});
  if (get_value(use.user).type != 0 && get_value(fact_.value).opcode == Opcode::pair) {
    store_in_field(use.user, make_reference(use.user), fact_.label, {});
  }
}

void Propagator::visit_concatenation(Use use) {
  const auto context = *find_string_context(program_, make_reference(use.user), use.position);
  const bool is_string = std::ranges::any_of(
      ir_->get_operands(use.user) | std::views::take(8),
      [&](ir::ValueId operand) { return static_cast<bool>(get_value(operand).is_string); });
  if (fact_.label == selected_by_input) return;
  // Lists are concatenated too, and `"%s" % (a, b)` formats their elements.
  if (fact_.label != whole_value && !is_string) return add_transfer({use.user, fact_.label});
  if (fact_.label > any_element) return add_transfer({use.user, whole_value, 0.3F});
  if (context.filter.removed != rules::all_weaknesses) add_inferred_hit(use.user, context.syntax);
  add_transfer({use.user, whole_value, 0.99F, context.filter, context.syntax});
}

/// Arithmetic yields a number, which is dangerous only as a length or an index.
void Propagator::visit_operation(Use use) {
  const auto name = ir_->get_name(use.user);
  if (family_ != "c" || (name != "-" && name != "*" && name != "<<" && name != "|")) return;
  add_transfer({use.user, fact_.label, 0.95F});
}

void Propagator::visit_store(Use use) {
  const auto name = ir_->get_name(use.user);
  const auto field = name.empty() ? any_element : make_field_label(name);
  if (use.position == 0) {
    if (fact_.label == selected_by_input && name.empty()) {
      add_hit(use.user, Weakness::prototype_pollution, 0.6F);
    }
    if (name.empty() || fact_.label != field) add_transfer({use.user, fact_.label});
    return;
  }
  if (fact_.label == selected_by_input) return;
  if (use.position == 2) {
    if (fact_.label != whole_value) return;
    if (family_ == "c") return add_hit(use.user, Weakness::array_index, 0.7F);
    return add_transfer({use.user, any_element, 0.4F});
  }
  if (fact_.label == whole_value) {
    for (const auto* sink : matcher_.match_rules(make_reference(use.user)).sinks) {
      add_hit(use.user, *sink);
    }
  }
  const float probability = fact_.label == whole_value ? 1 : 0.7F;
  // A C buffer is used as a whole.
  add_transfer({use.user, family_ == "c" && name.empty() ? whole_value : field, probability});
  store_in_object(use.user, ir_->get_operand(use.user, 0), field, {.label = fact_.label});
}

/// Adds an inferred sink at `exit` if the exported function is named like a sanitizer, because
/// its callers pass the result to their sinks.
void Propagator::add_exported_return_hit(ir::ValueId exit) {
  static const rules::Glob markup_functions("*html*|*xss*|*sanitiz*|*escape*|*encodefor*");
  static const rules::Glob path_functions(
      "*normal*path*|*canonical*|*valid*path*|*valid*file*|*clean*path*|*resolve*path*|*sanitiz*");
  static const rules::Glob command_functions("*quote*|*shell*|*commandline*");
  constexpr float probability = 0.4F;
  const auto name = format_procedure_name(*ir_, get_value(exit).procedure);
  if (markup_functions.matches(name))
    add_hit(exit, Weakness::cross_site_scripting, probability, true);
  if (path_functions.matches(name)) add_hit(exit, Weakness::path_traversal, probability, true);
  if (command_functions.matches(name))
    add_hit(exit, Weakness::command_injection, probability, true);
}

void Propagator::visit_exit(ir::ValueId exit) {
  const auto& value = get_value(exit);
  const auto& context = solver_.get_context(fact_.context);
  const auto kind = context.kind;
  const auto seed_procedure = get_value(context.seed.index).procedure;
  const auto& procedure = ir_->procedures[value.procedure];
  const auto type_filter = matcher_.get_type_filter(make_reference(procedure.return_type));
  if (value.index == return_slot && type_filter.removed == rules::all_weaknesses) return;
  if (value.index == return_slot && fact_.label == whole_value &&
      html_handlers_.contains({file_, value.procedure})) {
    // An HTML handler may also return an object, which is sent as JSON.
    const bool is_markup =
        fact_.insertion != no_fact && solver_.get_fact(fact_.insertion).syntax == Syntax::html;
    if (is_markup || get_value(fact_.value).opcode == Opcode::concatenation) {
      add_hit(exit, Weakness::cross_site_scripting, is_markup ? 0.9F : 0.4F);
    }
  }
  if (value.index == return_slot && kind == ContextKind::entry_point &&
      value.procedure == seed_procedure &&
      exported_procedures_.contains({file_, value.procedure})) {
    add_exported_return_hit(exit);
  }
  const bool is_captured =
      value.procedure != seed_procedure && context.seed.index < procedure.first_value;
  if (is_captured || (value.procedure != 0 && procedure.name == 0 && procedure.parent != 0)) {
    if (value.index != return_slot) return;
    // The lambda carries the input to the call that it is passed to.
    add_transfer({find_function_value(*ir_, value.procedure), fact_.label, 0.9F});
    if (is_captured) return;
  }
  if (kind == ContextKind::callee) return add_exit(value.index, fact_.label);
  if (kind != ContextKind::entry_point) return_to_callers(exit, value.index);
}

}  // namespace vulnlore::dataflow
