#include <algorithm>

#include "analysis/ir/lowerer.hpp"

namespace vulnlore::ir {

std::uint32_t Lowerer::find_or_add_class(std::string_view name) {
  auto& classes = builder_.file.classes;
  const auto name_id = intern_string(name);
  if (name_id != 0) {
    const auto [entry, is_new] = class_indices_.try_emplace(name_id, classes.size());
    if (!is_new) return entry->second;
  }
  classes.push_back(
      {.name = name_id, .parent = frames_.back().class_index, .start_line = builder_.line});
  return classes.size() - 1;
}

void Lowerer::add_field(std::uint32_t class_index, std::string_view name, ValueId type,
                        ValueId value) {
  if (class_index == no_index) return;
  const auto name_id = intern_string(name);
  auto& members = builder_.file.classes[class_index].members;
  const auto [entry, is_new] =
      field_indices_.try_emplace(hash_name(name) + class_index, members.size());
  if (is_new) members.push_back({.name = name_id});
  auto& field = members[entry->second];
  if (field.type == 0) field.type = type;
  // A later assignment replaces a null initializer, which has no type information.
  const auto& previous = get_value(field.value);
  if (field.value == 0 || (previous.opcode == Opcode::literal && !previous.is_string)) {
    field.value = value;
  }
}

void Lowerer::add_bases(std::uint32_t index, NodeId list) {
  if (index == no_index) return;
  for (const auto child : tree_.get_children(list)) {
    const auto construct = tree_.get_construct(child);
    if (construct == Construct::base_list) {
      add_bases(index, child);
    } else if (construct != Construct::named_pair) {
      if (const auto base = lower_type(child)) builder_.file.classes[index].bases.push_back(base);
    }
  }
}

ValueId Lowerer::lower_class(NodeId node) {
  const auto name = get_simple_type_name(tree_.get_text(tree_.find_role(node, 0)));
  const auto index = find_or_add_class(name);
  // Rust's enums may carry strings.
  const bool has_payload = family_ == "rust" && tree_.get_text(node).contains("String");
  if (tree_.get_prefix(node, tree_.find_role(node, 0)).ends_with("enum ") && !has_payload) {
    const auto base = builder_.add_global("Enum");
    builder_.file.classes[index].bases.push_back(base);
  }
  const bool was_exporting = std::exchange(is_exporting_, false);
  for (const auto annotation : take_annotations(node)) {
    builder_.file.classes[index].annotations.push_back(annotation);
  }
  for (const auto child : tree_.get_children(node)) {
    if (tree_.get_construct(child) == Construct::base_list) add_bases(index, child);
  }
  if (const auto base = tree_.find_role(node, 3); family_ == "python") {
    add_bases(index, base);
  } else if (const auto trait = lower_type(base)) {
    builder_.file.classes[index].bases.push_back(trait);
  }
  // The parameters of a record or a primary constructor are fields.
  for (const auto parameter : tree_.get_children(tree_.find_role(node, 2))) {
    add_field(index, get_name(tree_.find_role(parameter, 0)),
              lower_type(tree_.find_role(parameter, 1)), 0);
  }
  lower_class_body(index, tree_.find_role(node, 1));
  is_exporting_ = was_exporting;
  const auto value = builder_.add_value(
      {.opcode = Opcode::class_object, .name = intern_string(name), .index = index});
  if (!name.empty() && (family_ == "javascript" || family_ == "python")) bind_name(name, value);
  return value;
}

void Lowerer::lower_class_body(std::uint32_t index, NodeId body) {
  auto members = tree_.get_children(body);
  // Methods may use the fields that are declared after them.
  if (traits_.has_implicit_fields) {
    std::ranges::stable_partition(members, [&](NodeId member) {
      const auto construct = tree_.get_construct(member);
      return construct != Construct::function && construct != Construct::class_definition;
    });
  }
  const auto first_value = builder_.file.values.size();
  const bool was_private = std::exchange(is_private_section_, false);
  frames_.push_back({.first_visible_value = frames_.back().first_visible_value,
                     .open_class = index,
                     .class_index = index});
  builder_.record_branch([&] {
    for (const auto member : members) lower_unused_expression(member);
    return ValueId{0};
  });
  frames_.pop_back();
  is_private_section_ = was_private;
  auto& definition = builder_.file.classes[index];
  if (definition.end_value == 0) definition.first_value = first_value;
  definition.end_value = builder_.file.values.size();
}

/// Returns whether `name` is a Ruby call that changes the class being defined.
bool Lowerer::apply_class_directive(std::string_view name, NodeId arguments) {
  const auto class_index = frames_.back().open_class;
  if (family_ != "ruby" || class_index == no_index) return false;
  if (name == "include" || name == "extend" || name == "prepend") {
    add_bases(class_index, arguments);
    return true;
  }
  if (name != "private" && name != "protected" && name != "public") return false;
  const bool was_private = std::exchange(is_private_section_, name != "public");
  if (arguments != no_node) {
    lower_children(arguments);
    is_private_section_ = was_private;
  }
  return true;
}

void Lowerer::lower_annotation(NodeId node) {
  // A lambda among the arguments must not take the pending annotations.
  auto annotations = std::exchange(pending_annotations_, {});
  const auto name_node = tree_.find_role(node, 0);
  const auto arguments = tree_.find_role(node, 1);
  ValueId call = 0;
  if (tree_.get_construct(name_node) == Construct::call) {
    call = lower_node(name_node);
  } else {
    auto callee = lower_callee(name_node);
    if (callee.name.empty()) callee.name = get_simple_type_name(tree_.get_text(name_node));
    std::vector<ValueId> operands = {callee.receiver};
    if (family_ == "rust" && arguments != no_node) {
      for (const auto value : lower_text(tree_.get_text(arguments).substr(1))) {
        operands.push_back(value);
      }
    } else {
      lower_arguments(arguments, operands);
    }
    call = add_call(callee, operands, false);
  }
  if (get_value(call).opcode == Opcode::call) {
    builder_.file.values[call].is_annotation = true;
    annotations.push_back(call);
  }
  pending_annotations_ = std::move(annotations);
}

/// Returns the annotations that precede `node` as siblings or are among its children.
std::vector<ValueId> Lowerer::take_annotations(NodeId node) {
  for (const auto child : tree_.get_children(node)) {
    const auto construct = tree_.get_construct(child);
    if (construct == Construct::annotation || construct == Construct::annotation_list) {
      lower_node(child);
    }
  }
  return std::exchange(pending_annotations_, {});
}

}  // namespace vulnlore::ir
