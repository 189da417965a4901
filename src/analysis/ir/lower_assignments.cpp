#include <algorithm>
#include <ranges>

#include "analysis/ir/lowerer.hpp"
#include "analysis/ir/lowering.hpp"
#include "base/text.hpp"

namespace vulnlore::ir {

ValueId Lowerer::lower_assignment(NodeId node) {
  auto target = tree_.find_role(node, 0);
  auto name = tree_.get_text(tree_.find_role(node, 2));
  const bool is_compound = name.size() > 1;
  const auto targets = tree_.get_children(target);
  if (family_ == "go" && targets.size() == 1) target = targets.front();
  auto value = lower_role(node, 1);
  if (is_compound) {
    name.remove_suffix(1);
    const auto previous = lower_node(target);
    if (name == "||" || name == "??" || name == "&&") {
      value = builder_.merge_values({previous, value});
    } else if (name == (family_ == "php" ? "." : "+")) {
      value = builder_.add_value({.opcode = Opcode::concatenation}, {previous, value});
    } else {
      value = apply_operator(name, previous, value);
    }
  }
  assign_target(target, value, lower_type(tree_.find_role(node, 3)), family_ == "python");
  return value;
}

void Lowerer::lower_declaration(NodeId node) {
  const auto type = tree_.find_role(node, 0);
  for (const auto child : tree_.get_children(node)) {
    const auto construct = tree_.get_construct(child);
    set_line(child);
    if (construct == Construct::declarator) {
      lower_declarator(child, type);
    } else if (child != type &&
               (construct == Construct::identifier || construct == Construct::wrapper)) {
      assign_target(child, 0, lower_type(type), true);
    }
  }
}

ValueId Lowerer::lower_initializer(NodeId node, NodeId type) {
  const auto text = tree_.get_text(node);
  // C++'s `std::ifstream input(path)` may have been parsed as a function declaration.
  if (family_ == "c" && text.starts_with('(') && tree_.get_construct(node) == Construct::group &&
      !tree_.get_text(tree_.get_node(node).begin - 2, tree_.get_node(node).begin).contains('=')) {
    const auto values = lower_text(std::string(tree_.get_text(type)) + std::string(text));
    return values.empty() ? 0 : values.front();
  }
  const auto value = lower_node(node);
  // C#'s `T x = new()` takes the class name from the declared type.
  if (get_value(value).is_constructor && get_value(value).name == 0 && type != no_node) {
    builder_.file.values[value].name = intern_string(tree_.get_text(type));
  }
  return value;
}

ValueId Lowerer::lower_declarator(NodeId node, NodeId outer_type) {
  pending_annotations_.clear();
  const auto own_type = tree_.find_role(node, 2);
  const auto type_node = own_type == no_node ? outer_type : own_type;
  const auto targets = tree_.get_field_siblings(node, tree_.find_role(node, 0));
  if (targets.empty() && frames_.back().open_class != no_index) {
    // A Go field declaration without a name is an embedded struct.
    const auto base = lower_type(type_node);
    builder_.file.classes[frames_.back().open_class].bases.push_back(base);
  }
  const auto value = lower_initializer(tree_.find_role(node, 1), type_node);
  const auto type = lower_type(type_node);
  for (const auto target : targets) assign_target(target, value, type, true);
  return value;
}

void Lowerer::assign_target(NodeId target, ValueId value, ValueId type, bool is_declaration) {
  using enum Construct;
  target = tree_.skip_wrappers(target);
  if (target == no_node || depth_ >= max_lowering_depth) return;
  ++depth_;
  switch (tree_.get_construct(target)) {
    case member:
    case method_call:
      // Rust's `Kind::Variant` in a pattern is a constant.
      if (is_declaration && family_ == "rust") break;
      assign_member(lower_role(target, 0), get_name(tree_.find_role(target, 1)), value);
      break;
    case subscript: {
      const auto object = lower_role(target, 0);
      const auto key = lower_role(target, 1);
      if (get_value(key).is_string) {
        assign_member(object, std::string(builder_.file.get_name(key)), value);
      } else {
        builder_.write_element(object, key, value);
      }
      break;
    }
    case unary:
    case assignment:
    case declarator:
      assign_target(tree_.find_role(target, 0), value, type, is_declaration);
      break;
    case aggregate:
      assign_elements(target, value, is_declaration);
      break;
    case string:
    case constant:
      break;
    default:
      if (tree_.get_construct(target) == identifier || tree_.get_children(target).empty()) {
        assign_variable(tree_.get_text(target), value, type, is_declaration);
      }
  }
  --depth_;
}

void Lowerer::assign_elements(NodeId target, ValueId value, bool is_declaration) {
  auto children = tree_.get_children(target);
  std::erase(children, tree_.find_role(target, 0));
  const bool is_pairwise = get_value(value).opcode == Opcode::aggregate && children.size() > 1 &&
                           get_value(value).operand_count == children.size();
  for (std::size_t index = 0; index < children.size(); ++index) {
    auto child = children[index];
    // The default in `{name = 1}` is ignored.
    if (tree_.get_construct(child) == Construct::assignment) child = tree_.find_role(child, 0);
    const auto construct = tree_.get_construct(child);
    const bool is_pair = construct == Construct::pair || construct == Construct::named_pair;
    const auto key = is_pair ? tree_.find_role(child, 0) : child;
    if (is_pair && tree_.find_role(child, 1) != no_node)
      child = tree_.find_role(child, 1);
    else if (is_pair)
      child = key;
    ValueId element = value;
    if ((is_pair && key != no_node) || construct == Construct::shorthand) {
      element = builder_.read_member(value, get_name(key));
    } else if (is_pairwise) {
      element = builder_.file.get_operand(value, index);
    } else if (index > 0 || (family_ != "go" && family_ != "rust")) {
      // The first result of a Go call and the content of `Some(x)` keep the type of `value`.
      element = builder_.add_value({.opcode = Opcode::element}, {value, 0});
    }
    // A condition on Go's `err` or `ok` is a condition on the call that produced `value`.
    const auto name = tree_.get_text(child);
    if (family_ == "go" && !is_pairwise && (name == "err" || name == "ok" || name == "exists")) {
      element = apply_operator(name == "err" ? "!" : "ok", value, 0);
    }
    assign_target(child, element, 0, is_declaration);
  }
}

void Lowerer::name_lambda(ValueId value, std::string_view name) {
  if (get_value(value).opcode != Opcode::function) return;
  const auto name_id = intern_string(name);
  auto& procedure = builder_.file.procedures[get_value(value).index];
  if (procedure.name == 0) procedure.name = name_id;
}

void Lowerer::assign_variable(std::string_view name, ValueId value, ValueId type,
                              bool is_declaration) {
  if (name.empty() || name == "_") return;
  name_lambda(value, name);
  if (const auto open_class = frames_.back().open_class; open_class != no_index) {
    if (get_value(value).opcode == Opcode::function) {
      builder_.file.procedures[get_value(value).index].class_index = open_class;
    }
    add_field(open_class, name.substr(family_ == "php" && name.starts_with('$') ? 1 : 0), type,
              value);
    // Python decorators and Ruby class bodies read these names directly.
    if (family_ != "python" && family_ != "ruby") return;
  }
  if (family_ == "ruby" && name.starts_with('@')) {
    return assign_member(read_self("self"), name.substr(name.starts_with("@@") ? 2 : 1), value);
  }
  const auto previous = builder_.file.get_first_version(find_visible_variable(name));
  if (!is_declaration && previous == 0 && is_implicit_field(name)) {
    return assign_member(read_self("this"), name, value);
  }
  if (!is_declaration && traits_.has_static_types) type = get_value(previous).type;
  if (is_declaration || previous == 0) frames_.back().locals.insert(hash_name(name));
  const auto variable = builder_.add_value(
      {.opcode = Opcode::variable, .name = intern_string(name), .type = type}, {value});
  bind_name(name, variable);
}

void Lowerer::assign_member(ValueId object, std::string_view name, ValueId value) {
  if (family_ == "php" && name.starts_with('$')) name.remove_prefix(1);
  name_lambda(value, name);
  const auto& file = builder_.file;
  const auto first_version = file.get_first_version(object);
  if (get_value(object).opcode == Opcode::self) {
    add_field(get_value(object).index, name, 0, value);
  } else if (family_ == "javascript") {
    const auto object_name = file.get_name(first_version);
    if (object_name == "exports") {
      export_name(name, value);
    } else if (object_name == "module" && name == "exports") {
      export_name("default", value);
    } else if (object_name == "prototype" && get_value(value).opcode == Opcode::function) {
      const auto owner = file.get_first_version(file.get_operand(first_version, 0));
      const auto class_index = find_or_add_class(std::string(file.get_name(owner)));
      builder_.file.procedures[get_value(value).index].class_index = class_index;
    }
  }
  builder_.write_member(object, name, value);
}

}  // namespace vulnlore::ir
