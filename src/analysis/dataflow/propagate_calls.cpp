#include <algorithm>
#include <cmath>
#include <ranges>

#include "analysis/dataflow/propagator.hpp"
#include "analysis/ir/template_lowering.hpp"

namespace vulnlore::dataflow {
namespace {

using ir::Opcode;

/// Each call makes a path slightly less probable, so shorter paths rank first.
constexpr float call_probability = 0.96F;

}  // namespace

Label Propagator::get_argument_label() const {
  const auto& value = get_value(fact_.value);
  if (value.opcode != Opcode::pair || !value.is_keyword) return fact_.label;
  return value.name == 0 ? any_element : make_field_label(ir_->get_name(fact_.value));
}

void Propagator::visit_call(Use use) {
  const auto call = make_reference(use.user);
  const auto& value = get_value(use.user);
  if (value.is_annotation) return;
  if (value.is_direct && use.position == 0) {
    // A call of a lambda that returns captured input.
    const auto callee = program_.find_definition(make_reference(fact_.value));
    if (program_.get_value(callee).opcode == Opcode::function)
      add_transfer({use.user, fact_.label});
    return;
  }
  if (ir_->get_name(use.user) == ir::raw_output_name) {
    return add_hit(use.user, rules::Weakness::cross_site_scripting,
                   fact_.label == whole_value ? 0.9F : 0.3F);
  }
  const auto& matched = matcher_.match_rules(call);
  const bool is_consumed = add_sink_hits(use, matched);
  if (use.position > 0) pass_to_views(use);
  const auto targets = program_.get_targets(call);
  for (const auto& target : targets) enter_callee(use, target);
  if (fact_.label == selected_by_input) return;
  for (const auto* rule : matched.propagators) apply_propagator(use, *rule, matched.sanitizer);
  // A match by name may be wrong, so the default for a library call still applies.
  const bool is_guess = targets.size() == 1 && targets.front().probability < 0.8F;
  if (is_consumed || !matched.propagators.empty() || (!targets.empty() && !is_guess)) return;
  const Transfer transfer{use.user, whole_value, is_guess ? 0.5F : 1, matched.sanitizer};
  if (use.position == 0) {
    visit_library_receiver(use.user, transfer);
  } else {
    visit_library_argument(use, transfer);
  }
}

/// Whether the current fact is an argument list for a constant program other than a shell.
bool Propagator::is_fixed_command(const rules::SinkRule& sink) const {
  static const rules::Glob shells("sh|bash|zsh|*/sh|*/bash|cmd*|powershell*|ssh|sudo");
  if (sink.weaknesses != rules::make_weakness_set(rules::Weakness::command_injection)) return false;
  const auto list = program_.find_definition(make_reference(fact_.value));
  const auto& ir = program_.get_ir(list.file);
  const auto command =
      ir.get_operand(list.index, ir.values[list.index].opcode == Opcode::call ? 1 : 0);
  return ir.values[command].is_string && !shells.matches(ir.get_name(command));
}

/// Returns whether the call is a sink, whose result is then not derived from its arguments.
bool Propagator::add_sink_hits(Use use, const MatchedRules& matched) {
  const auto& argument = get_value(fact_.value);
  const bool is_keyword = argument.opcode == Opcode::pair && argument.is_keyword;
  bool is_consumed = false;
  for (const auto* sink : matched.sinks) {
    const bool is_operand = !is_keyword && contains_operand(sink->operands, use.position);
    const bool is_named_field = std::ranges::any_of(
        sink->keyword.get_alternatives(),
        [&](const auto& keyword) { return make_field_label(keyword) == get_argument_label(); });
    if (is_keyword ? is_named_field && (fact_.label == whole_value || sink->is_nested)
                   : is_named_field || (is_operand && fact_.label == whole_value)) {
      add_hit(use.user, *sink);
      is_consumed |= sink->probability >= 0.5F;
    } else if (is_operand && sink->is_nested && fact_.label != selected_by_input &&
               (!sink->if_argument.empty() || !sink->if_nearby.empty() ||
                !is_fixed_command(*sink))) {
      add_hit(use.user, *sink, 0.8F);
    }
    is_consumed |= use.position > 0 && sink->probability >= 0.8F;
  }
  return is_consumed;
}

void Propagator::enter_callee(Use use, const resolution::CallTarget& target) {
  const auto& callee_ir = program_.get_ir(target.procedure.file);
  const auto& callee = callee_ir.procedures[target.procedure.index];
  if (use.position == 0) {
    // A wholly tainted receiver is usually read through short accessors. Longer methods mostly
    // use untainted fields, so they get a lower probability.
    constexpr ir::ValueId max_accessor_size = 16;
    const bool is_certain =
        fact_.label > any_element || callee.end_value - callee.first_value <= max_accessor_size;
    return enter_parameter(use.user, target, {callee.self, fact_.label, is_certain ? 1 : 0.5F});
  }
  const auto& parameters = callee.parameters;
  if (parameters.empty()) return;
  const auto& argument = get_value(fact_.value);
  if (argument.opcode == Opcode::pair && argument.is_keyword) {
    const auto label = get_argument_label();
    for (const auto& parameter : parameters) {
      if (make_field_label(callee_ir.get_name(parameter.value)) != label) continue;
      return enter_parameter(use.user, target, {parameter.value, fact_.label});
    }
    return enter_parameter(use.user, target, {parameters.back().value, label});
  }
  const auto index = std::min<std::size_t>(use.position, parameters.size()) - 1;
  if (index + 1 == use.position || parameters[index].is_variadic) {
    const bool is_later_element = index + 1 < use.position && fact_.label == whole_value;
    enter_parameter(use.user, target,
                    {parameters[index].value, is_later_element ? any_element : fact_.label});
  }
}

/// `transfer.value` is a parameter, or the receiver, of `target`.
void Propagator::enter_parameter(ir::ValueId call, const resolution::CallTarget& target,
                                 Transfer transfer) {
  const auto file = target.procedure.file;
  transfer.probability *= target.probability * call_probability;
  transfer.filter =
      matcher_.get_type_filter({file, program_.get_value({file, transfer.value}).type});
  const auto context = solver_.add_edge(fact_id_, call, file, transfer, ContextKind::callee);
  if (!context) return;
  const CallSite site{fact_id_, call, transfer.filter.removed, transfer.probability};
  for (const auto& exit : solver_.add_call_site(*context, site)) return_to_call_site(site, exit);
}

void Propagator::add_exit(std::uint32_t slot, Label label) {
  const Exit exit{fact_id_, slot, label};
  for (const auto& site : solver_.add_exit(exit)) return_to_call_site(site, exit);
}

ir::ValueId Propagator::find_returned_value(ValueRef call, std::uint32_t slot) {
  if (slot == return_slot) return call.index;
  if (slot != receiver_slot) return index_.find_output(call, slot);
  const auto targets = program_.get_targets(call);
  const bool is_construction =
      !targets.empty() && program_.get_procedure(targets.front().procedure).is_constructor;
  return is_construction ? call.index : index_.find_output(call, 0);
}

/// Returns the sanitizers that match `call`, and the effect of a type that it names, as in
/// `get_parameter("id", "int")`.
Filter Propagator::get_call_filter(ValueRef call) {
  static const rules::Glob scalar_types(
      "int|integer|float|double|bool|boolean|num|number|numeric|uint|alnum|aZ09|cmd|word|"
      "param_int|param_bool|param_alpha*|filter_validate_int|filter_sanitize_number*|"
      "filter_validate_bool*|filter_validate_float|filter_validate_ip");
  const auto& ir = program_.get_ir(call.file);
  if (ir.values[call.index].opcode != Opcode::call) return {};
  auto filter = matcher_.match_rules(call).sanitizer;
  for (const auto argument :
       ir.get_arguments(call.index) | std::views::drop(1) | std::views::take(3)) {
    const auto& value = ir.values[argument];
    const auto type = value.opcode == Opcode::pair ? ir.get_operand(argument, 0) : argument;
    const auto opcode = ir.values[type].opcode;
    if ((opcode == Opcode::literal || opcode == Opcode::global) &&
        scalar_types.matches(ir.get_name(type))) {
      filter.removed = rules::all_weaknesses;
    }
  }
  return filter;
}

void Propagator::return_to_call_site(const CallSite& site, const Exit& exit) {
  const ValueRef call{solver_.get_context(solver_.get_fact(site.fact).context).seed.file,
                      site.call};
  Transfer transfer{find_returned_value(call, exit.slot), exit.label, site.probability};
  if (exit.slot == return_slot) transfer.filter = get_call_filter(call);
  transfer.filter.removed |= site.removed;
  solver_.add_transfer(site.fact, transfer, exit.fact);
}

void Propagator::return_to_callers(ir::ValueId site, std::uint32_t slot) {
  const auto callers = program_.get_callers({file_, get_value(site).procedure});
  const auto kind = solver_.get_context(fact_.context).kind;
  // A stored field is shared by all instances, so the probability falls with the caller count.
  const float fan_out_probability =
      kind == ContextKind::stored ? std::pow(static_cast<float>(callers.size()), -0.2F) : 1;
  for (const auto& [call, probability] : callers) {
    solver_.add_edge(fact_id_, site, call.file,
                     {find_returned_value(call, slot), fact_.label,
                      probability * call_probability * fan_out_probability, get_call_filter(call)},
                     kind == ContextKind::stored ? kind : ContextKind::returned);
  }
}

}  // namespace vulnlore::dataflow
