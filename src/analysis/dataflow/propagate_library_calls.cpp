// Calls to code that the program does not contain. Without a rule, their effect is guessed from
// their name.

#include <ranges>
#include <string>

#include "analysis/dataflow/propagator.hpp"
#include "analysis/resolution/symbol_table.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::dataflow {
namespace {

using ir::Opcode;

/// Returns the first word of `name` in lower case.
std::string get_verb(std::string_view name) {
  std::string verb;
  for_each_word(name, [&](std::string_view word) {
    if (verb.empty()) verb = to_lower(word);
  });
  return verb;
}

bool returns_no_text(std::string_view name) {
  static const WordSet verbs(
      "is has can contains includes equals exists starts ends compare count size length matches "
      "delete remove close log debug info warn error trace");
  return name.ends_with('?') || verbs.contains(get_verb(name));
}

/// Whether a method that starts with `verb` uses its arguments as keys and does not return them.
bool is_lookup(std::string_view verb) {
  static const WordSet verbs(
      "get find fetch load lookup query select search list filter where first index last split "
      "substring substr slice char pop exec execute send call invoke update save insert");
  return verbs.contains(verb);
}

bool is_mutation(std::string_view verb) {
  static const WordSet verbs(
      "add append push put set insert unshift offer extend update merge concat write print println "
      "with assign enqueue command arg args");
  return verbs.contains(verb);
}

}  // namespace

void Propagator::apply_propagator(Use use, const rules::PropagatorRule& rule,
                                  const Filter& filter) {
  if (!contains_operand(rule.inputs, use.position)) return;
  Transfer transfer{use.user, whole_value, rule.probability, filter};
  transfer.filter.removed |= ~rule.weaknesses;
  if (fact_.label > any_element) transfer.probability *= 0.7F;
  if (const auto context = find_string_context(program_, make_reference(use.user), use.position)) {
    transfer.filter.add_filter(context->filter);
    transfer.syntax = context->syntax;
  }
  add_transfer(transfer);
  if (rule.outputs == 0) return;
  for (std::uint32_t position = 0; position < get_value(use.user).operand_count; ++position) {
    if (position == use.position || !contains_operand(rule.outputs, position)) continue;
    transfer.value = index_.find_output(make_reference(use.user), position);
    add_transfer(transfer);
  }
}

void Propagator::enter_callbacks(ir::ValueId call, float probability) {
  for (const auto argument : ir_->get_arguments(call)) {
    const auto& value = get_value(argument);
    const auto label = fact_.label == any_element ? whole_value : fact_.label;
    if (value.opcode == Opcode::function) {
      const auto& parameters = ir_->procedures[value.index].parameters;
      for (const auto& parameter : parameters | std::views::take(2)) {
        add_transfer({parameter.value, label, probability});
      }
    } else if (value.opcode == Opcode::member || value.opcode == Opcode::global ||
               value.opcode == Opcode::import) {
      const auto callback = program_.find_procedure(make_reference(argument));
      if (!callback || program_.get_procedure(*callback).parameters.empty()) continue;
      enter_parameter(call, {*callback, probability},
                      {program_.get_procedure(*callback).parameters.front().value, label});
    }
  }
}

void Propagator::visit_library_receiver(ir::ValueId call, Transfer transfer) {
  const auto name = ir_->get_name(call);
  enter_callbacks(call, 0.9F);
  if (returns_no_text(name)) return;
  transfer.probability *= 0.95F;
  transfer.filter.add_filter(get_call_filter(make_reference(call)));
  if (const auto owner = program_.find_class(make_reference(fact_.value))) {
    // A record accessor or a generated getter has the declared type of its field.
    auto field_name = std::string(name.substr(name.size() > 3 && name.starts_with("get") ? 3 : 0));
    if (!field_name.empty()) field_name.front() = to_lower(field_name.front());
    const auto& symbols = program_.get_symbols();
    if (const auto field =
            symbols.find_field(symbols.get_type_id(*owner), ir::hash_name(field_name))) {
      transfer.filter.add_filter(matcher_.get_type_filter({field->file, field->field->type}));
    }
  }
  if (fact_.label <= any_element) return add_transfer(transfer);
  // Derives the field name from `map.get("key")`, `bean.getKey()` or `record.key()`.
  const auto key = ir_->get_operand(call, 1);
  const bool is_getter = name.starts_with("get") || name.starts_with("Get") || name == "fetch";
  const auto field = is_getter && get_value(key).is_string ? ir_->get_name(key)
                     : is_getter                           ? name.substr(3)
                                                           : name;
  if (make_field_label(field) == fact_.label) return add_transfer(transfer);
  if (is_getter && !field.empty()) return;
  // `builder.build()` keeps the field, and `form.encode()` serializes it.
  add_transfer({call, fact_.label, transfer.probability * 0.8F, transfer.filter});
  transfer.probability *= is_getter ? 0.5F : 0.3F;
  if (is_getter || get_verb(name) == "to") add_transfer(transfer);
}

void Propagator::visit_mutation(Use use, Transfer transfer) {
  const auto name = ir_->get_name(use.user);
  const auto key = ir_->get_operand(use.user, 1);
  const auto verb = get_verb(name);
  if (use.position > 1 && get_value(key).is_string && get_value(use.user).operand_count == 3 &&
      verb != "print" && verb != "write") {
    transfer.label = make_field_label(ir_->get_name(key));
  } else if (verb == "set" && name.size() > 3) {
    // `statement.setString(1, value)` binds a parameter, which is no part of the statement's text.
    transfer.label = make_field_label(name.substr(3));
  } else if (fact_.label > any_element) {
    transfer.label = get_argument_label();
  }
  add_transfer(transfer);
  transfer.value = index_.find_output(make_reference(use.user), 0);
  if (transfer.value == 0) return;
  add_transfer(transfer);
  store_in_object(use.user, transfer.value, any_element, transfer);
}

void Propagator::visit_library_argument(Use use, Transfer transfer) {
  static const WordSet string_operations("replace resolve join concat as from parse to value");
  const auto& call = get_value(use.user);
  const auto name = ir_->get_name(use.user);
  if (returns_no_text(name)) return;
  const auto verb = get_verb(name);
  const auto context = find_string_context(program_, make_reference(use.user), use.position);
  if (context) {
    transfer.filter.add_filter(context->filter);
    transfer.syntax = context->syntax;
    if (fact_.label <= any_element && transfer.filter.removed != rules::all_weaknesses) {
      add_inferred_hit(use.user, context->syntax);
    }
  }
  if (!call.is_direct && is_mutation(verb)) return visit_mutation(use, transfer);
  if (get_value(fact_.value).opcode == Opcode::function) {
    return add_transfer({use.user, fact_.label, transfer.probability, transfer.filter});
  }
  const auto receiver = ir_->get_first_version(ir_->get_operand(use.user, 0));
  const auto receiver_opcode = get_value(receiver).opcode;
  const bool is_static =
      call.is_direct || receiver_opcode == Opcode::import || receiver_opcode == Opcode::global;
  // `Order.valueOf(input)` returns an enumeration constant, which is untainted.
  if (matcher_.is_enumeration(make_reference(receiver))) return;
  if (name == "of" || name == "asList") {
    if (use.position > 1 && !ir_->get_name(receiver).starts_with("Path"))
      transfer.label = any_element;
    return add_transfer(transfer);
  }
  const bool is_path_factory = ir_->get_name(receiver) == "Paths";
  // `cache.get(key, fallback)` may return its second argument.
  const bool is_fallback = verb == "get" && use.position == 2;
  if (is_lookup(verb) && !call.is_direct && !is_path_factory && !is_fallback) return;
  if (!context && !call.is_constructor && !string_operations.contains(verb)) {
    transfer.probability *= is_static ? 0.85F : 0.6F;
  }
  const auto label = get_argument_label();
  if (label > any_element) {
    // The call may copy the object, or serialize it.
    add_transfer({use.user, label, transfer.probability, transfer.filter});
    transfer.probability *= context ? 1 : 0.5F;
  }
  transfer.probability *= 0.97F;
  add_transfer(transfer);
}

}  // namespace vulnlore::dataflow
