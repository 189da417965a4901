// Input that outlives a call: in fields, globals and template variables. All instances of a class
// share their fields here, so these steps have a lower probability.

#include <algorithm>

#include "analysis/dataflow/propagator.hpp"
#include "analysis/resolution/evaluator.hpp"

namespace vulnlore::dataflow {
namespace {

using ir::Opcode;

constexpr float field_probability = 0.6F;
constexpr float view_probability = 0.9F;
constexpr float global_probability = 0.8F;

}  // namespace

void Propagator::taint_reads(ir::ValueId site, std::uint32_t file,
                             std::span<const ir::ValueId> reads, Transfer transfer) {
  for (const auto read : reads) {
    transfer.value = read;
    solver_.add_edge(fact_id_, site, file, transfer, ContextKind::stored);
  }
}

/// The input, with `transfer.label`, is stored in `field` of `object`.
void Propagator::store_in_object(ir::ValueId site, ir::ValueId object, Label field,
                                 Transfer transfer) {
  object = ir_->get_first_version(object);
  const auto& value = get_value(object);
  if (value.opcode == Opcode::self && field != any_element) {
    const auto& context = solver_.get_context(fact_.context);
    const auto procedure = get_value(site).procedure;
    if (context.kind == ContextKind::callee &&
        get_value(context.seed.index).procedure == procedure) {
      add_exit(receiver_slot, field);
    }
    if (family_ == "ruby") store_in_views(site, field, transfer.label);
  }
  if (field != any_element) store_in_field(site, make_reference(object), field, transfer);
  const auto owner = ir_->get_operand(object, 0);
  if (value.opcode == Opcode::member && get_value(owner).opcode == Opcode::self) {
    // `this.items.add(input)` taints the field `items`.
    if (get_value(site).opcode == Opcode::store) transfer.label = field;
    store_in_field(site, make_reference(owner), make_field_label(ir_->get_name(object)), transfer);
  }
  const auto name = ir_->get_name(object);
  if (field != any_element &&
      (name == "ViewBag" || name == "ViewData" || name == "locals" || name == "view")) {
    store_in_views(site, field, transfer.label);
  }
}

void Propagator::store_in_field(ir::ValueId site, ValueRef object, Label field, Transfer transfer) {
  constexpr std::size_t max_class_count = 32;
  const auto& symbols = program_.get_symbols();
  const auto entity = resolution::Evaluator(symbols).evaluate_value(object);
  if (entity.kind != resolution::Entity::Kind::type) return;
  using resolution::combine_keys;
  const auto key = combine_keys(combine_keys(fact_.context, entity.index), field);
  if (!stored_fields_.insert(combine_keys(combine_keys(key, transfer.label), fact_.weaknesses))
           .second) {
    return;
  }
  auto types = symbols.get_ancestors(entity.index);
  const auto& subtypes = symbols.get_type(entity.index).subtypes;
  types.insert(types.end(), subtypes.begin(),
               subtypes.begin() + std::min<std::ptrdiff_t>(std::ssize(subtypes), max_class_count));
  transfer.probability *= field_probability;
  resolution::Evaluator evaluator(symbols);
  for (const auto type : types) {
    for (const auto part : symbols.get_type(type).parts) {
      for (const auto read : index_.find_field_reads(part.file, field)) {
        if (evaluator.find_enclosing_class({part.file, read}) != part) continue;
        taint_reads(site, part.file, {&read, 1}, transfer);
      }
    }
  }
}

void Propagator::store_in_views(ir::ValueId site, Label variable, Label label) {
  for (const auto view : views_.find_views({file_, get_value(site).procedure})) {
    taint_reads(site, view, index_.find_global_reads(view, variable), {0, label, view_probability});
    taint_reads(site, view, index_.find_field_reads(view, variable), {0, label, view_probability});
    // Views also read their variables as members of one object.
    for (const auto* model : {"Model", "ViewBag", "ViewData", "locals", "requestScope", "data"}) {
      taint_reads(site, view, index_.find_global_reads(view, make_field_label(model)),
                  {0, variable, view_probability});
    }
  }
}

void Propagator::pass_to_views(Use use) {
  static const rules::Glob render_functions(
      "render*|view|display|*template*|html|erb|page|partialview|modelandview|with|fetch|make");
  static const rules::Glob setters("addattribute|addobject|setattribute|assign*|with|set|put");
  const auto name = ir_->get_name(use.user);
  const auto key = ir_->get_operand(use.user, 1);
  if (use.position == 2 && get_value(key).is_string && setters.matches(name)) {
    store_in_views(use.user, make_field_label(ir_->get_name(key)), fact_.label);
  } else if (render_functions.matches(name)) {
    const auto label = get_argument_label();
    if (label > selected_by_input) store_in_views(use.user, label, whole_value);
    if (label == whole_value && family_ == "csharp") {
      store_in_views(use.user, make_field_label("Model"), whole_value);
    }
  }
}

/// A top-level PHP variable is visible to `global` declarations, to the scripts that its file
/// includes, and to those that include its file.
void Propagator::store_in_global(ir::ValueId variable) {
  const auto name = ir_->get_name(variable);
  if (!name.starts_with('$')) return;
  const auto label = make_field_label(name);
  const Transfer transfer{0, fact_.label, global_probability};
  for (const auto read : index_.find_global_reads(file_, label)) {
    if (get_value(read).procedure != 0) taint_reads(variable, file_, {&read, 1}, transfer);
  }
  for (const auto file : index_.get_included_files(file_)) {
    taint_reads(variable, file, index_.find_global_reads(file, label), transfer);
  }
  // A script that goes on to use the variable may also overwrite it with a safe value.
  const auto uses = index_.get_uses(make_reference(variable));
  if (!uses.empty() && get_value(uses.back().user).opcode != Opcode::merge) return;
  for (const auto& includer : program_.get_includers(file_)) {
    const auto file = includer.call.file;
    taint_reads(variable, file, index_.find_global_reads(file, label), transfer);
  }
}

}  // namespace vulnlore::dataflow
