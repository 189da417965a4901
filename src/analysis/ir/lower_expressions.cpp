#include <algorithm>
#include <ranges>

#include "analysis/ir/lowerer.hpp"
#include "base/text.hpp"

namespace vulnlore::ir {
namespace {

/// Returns one spelling for the operators that mean the same to the analysis.
std::string_view normalize_operator(std::string_view name) {
  static const std::unordered_map<std::string_view, std::string_view> spellings = {
      {"===", "=="}, {"is", "=="}, {"!==", "!="}, {"<>", "!="}, {"is not", "!="}, {"and", "&&"},
      {"AND", "&&"}, {"or", "||"}, {"OR", "||"},  {"??", "||"}, {".", "+"}};
  const auto entry = spellings.find(name);
  return entry == spellings.end() ? name : entry->second;
}

}  // namespace

ValueId Lowerer::find_visible_variable(std::string_view name) const {
  const auto value = builder_.find_variable(name);
  const bool is_variable = family_ == "php" ? name.starts_with('$') : !is_upper(name.front());
  return is_variable && value < frames_.back().first_visible_value ? 0 : value;
}

bool Lowerer::is_implicit_field(std::string_view name) const {
  const auto class_index = frames_.back().class_index;
  if (!traits_.has_implicit_fields || class_index == no_index) return false;
  // A name in upper case that the class does not declare is usually a type.
  return !is_upper(name.front()) || field_indices_.contains(hash_name(name) + class_index);
}

ValueId Lowerer::read_variable(std::string_view name) {
  if (name.empty()) return 0;
  if (name == "$this" || (family_ == "rust" && (name == "Self" || name == "self"))) {
    return read_self("this");
  }
  if (family_ == "ruby" && name.starts_with('@')) {
    return builder_.read_member(read_self("self"), name.substr(name.starts_with("@@") ? 2 : 1));
  }
  if (const auto value = find_visible_variable(name)) return value;
  if (is_implicit_field(name)) return builder_.read_member(read_self("this"), name);
  if (family_ == "ruby" && (is_lower(name.front()) || name.front() == '_')) {
    if (apply_class_directive(name, no_node)) return 0;
    return add_call({.name = name, .is_direct = true, .line = builder_.line}, {{0}}, false);
  }
  return builder_.add_global(name);
}

ValueId Lowerer::read_self(std::string_view keyword) {
  auto& frame = frames_.back();
  const bool is_base = keyword == "super" || keyword == "base" || keyword == "parent";
  if (!is_base && frame.self != 0) return frame.self;
  const auto value = builder_.add_value({.opcode = Opcode::self,
                                         .name = intern_string(is_base ? "super" : "this"),
                                         .index = frame.class_index});
  if (!is_base) frame.self = value;
  return value;
}

ValueId Lowerer::lower_string(NodeId node) {
  std::vector<ValueId> parts;
  std::string text;
  const auto flush_text = [&] {
    if (!text.empty()) parts.push_back(builder_.add_literal(std::exchange(text, {})));
  };
  const auto children = tree_.get_children(node);
  if (children.empty()) return builder_.add_literal(remove_quotes(tree_.get_text(node)));
  for (const auto child : children) {
    if (tree_.get_construct(child) == Construct::text) {
      text += tree_.get_text(child);
    } else {
      flush_text();
      if (const auto part = lower_node(child)) parts.push_back(part);
    }
  }
  flush_text();
  if (parts.empty()) return builder_.add_literal(tree_.get_text(node));
  if (parts.size() == 1 && get_value(parts.front()).is_string) return parts.front();
  return builder_.add_value({.opcode = Opcode::concatenation}, parts);
}

/// A Ruby heredoc's body is a separate node, after the line that starts it.
ValueId Lowerer::lower_heredoc(NodeId node) {
  auto body = std::max(node, last_heredoc_) + 1;
  while (body < tree_.size() && tree_.get_construct(body) != Construct::heredoc_body) ++body;
  last_heredoc_ = body;
  return body < tree_.size() ? lower_string(body) : 0;
}

ValueId Lowerer::lower_member(NodeId node) {
  const auto name_node = tree_.find_role(node, 1);
  auto name = get_name(name_node);
  const auto object_node = tree_.find_role(node, 0);
  if (object_node == no_node) return read_variable(name);
  const auto object = lower_node(object_node);
  set_line(name_node);
  if (family_ == "php" && name.starts_with('$')) name.remove_prefix(1);
  return builder_.read_member(object, name);
}

ValueId Lowerer::lower_subscript(NodeId node) {
  const auto object = lower_role(node, 0);
  const auto key = lower_role(node, 1);
  if (get_value(key).is_string) {
    return builder_.read_member(object, std::string(builder_.file.get_name(key)));
  }
  return builder_.add_value({.opcode = Opcode::element}, {object, key});
}

ValueId Lowerer::lower_binary(NodeId node) {
  // Long chains nest to the left, so they are followed without recursion.
  std::vector<NodeId> chain;
  for (; tree_.get_construct(node) == Construct::binary; node = tree_.find_role(node, 0)) {
    chain.push_back(node);
  }
  std::vector<ValueId> parts = {lower_node(node)};
  const auto concatenate_parts = [&] {
    if (parts.size() == 1) return parts.front();
    return builder_.add_value({.opcode = Opcode::concatenation}, parts);
  };
  for (const auto link : chain | std::views::reverse) {
    const auto name = normalize_operator(tree_.get_text(tree_.find_role(link, 2)));
    const auto is_concatenation =
        family_ == "php" ? tree_.get_text(tree_.find_role(link, 2)) == "." : name == "+";
    if (is_concatenation) {
      parts.push_back(lower_role(link, 1));
    } else if (name == "&&" || name == "||") {
      parts = {lower_logical_operator(name, concatenate_parts(), tree_.find_role(link, 1))};
    } else {
      const auto left = concatenate_parts();
      parts = {apply_operator(name, left, lower_role(link, 1))};
    }
  }
  return concatenate_parts();
}

ValueId Lowerer::apply_operator(std::string_view name, ValueId left, ValueId right) {
  const bool is_scripting = family_ == "python" || family_ == "ruby";
  // `%` formats a string, and `/` joins a path.
  if (is_scripting && (name == "%" || name == "/")) {
    return builder_.add_value({.opcode = Opcode::concatenation}, {left, right});
  }
  if (family_ == "ruby" && name == "<<") {
    const auto call = add_call({.name = "append", .line = builder_.line}, {{left, right}}, true);
    add_receiver_outputs(call);
    return call;
  }
  if (name == "not in" || name == "!~") {
    return apply_operator("!", apply_operator(name == "!~" ? "=~" : "in", left, right), 0);
  }
  return builder_.add_value({.opcode = Opcode::operation, .name = intern_string(name)},
                            {left, right});
}

ValueId Lowerer::lower_unary(NodeId node) {
  const auto operand_node = tree_.find_role(node, 0);
  const auto name = trim_whitespace(tree_.get_prefix(node, operand_node));
  const auto operand = lower_node(operand_node);
  if (name.starts_with('&') || name == "*" || name == "<-" || name == "@") return operand;
  if (name == "-" && get_value(operand).opcode == Opcode::literal) {
    return builder_.add_literal(tree_.get_text(node), false);
  }
  return apply_operator(name == "not" ? "!" : name, operand, 0);
}

ValueId Lowerer::lower_cast(NodeId node) {
  const auto operand = lower_role(node, 0);
  const auto type = lower_type(tree_.find_role(node, 1));
  const auto value = builder_.add_value({.opcode = Opcode::cast, .type = type}, {operand});
  assign_target(tree_.find_role(node, 2), value, type, true);
  return value;
}

ValueId Lowerer::add_pair(std::string_view key, ValueId value) {
  name_lambda(value, key);
  return builder_.add_value({.opcode = Opcode::pair, .name = intern_string(key)}, {value, 0});
}

ValueId Lowerer::lower_pair(NodeId node) {
  const auto key_node = tree_.find_role(node, 0);
  const auto value_node = tree_.find_role(node, 1);
  if (key_node == no_node) return lower_node(value_node);
  // A key without a construct or children is a plain name, such as a JavaScript property.
  const bool is_name =
      tree_.get_construct(node) == Construct::named_pair ||
      (tree_.get_construct(key_node) == Construct::group && tree_.get_children(key_node).empty());
  if (is_name) {
    const auto name = get_name(key_node);
    return add_pair(name, value_node == no_node ? read_variable(name) : lower_node(value_node));
  }
  const auto key = lower_node(key_node);
  const auto value = lower_node(value_node);
  if (get_value(key).is_string) return add_pair(std::string(builder_.file.get_name(key)), value);
  return builder_.add_value({.opcode = Opcode::pair}, {value, key});
}

ValueId Lowerer::lower_aggregate(NodeId node) {
  const auto body = tree_.find_role(node, 1);
  const auto type = lower_type(tree_.find_role(node, 0));
  const auto children = tree_.get_children(body == no_node ? node : body);
  // Go wraps every right-hand side in a list.
  if (family_ == "go" && body == no_node && children.size() == 1 &&
      !tree_.get_text(node).starts_with('{')) {
    return lower_node(children.front());
  }
  std::vector<ValueId> elements;
  for (const auto child : children) {
    const auto construct = tree_.get_construct(child);
    if (construct == Construct::function) {
      elements.push_back(add_pair(get_name(tree_.find_role(child, 0)), lower_node(child)));
    } else if (construct == Construct::assignment && family_ == "csharp") {
      elements.push_back(add_pair(get_name(tree_.find_role(child, 0)), lower_role(child, 1)));
    } else {
      elements.push_back(lower_node(child));
    }
  }
  return builder_.add_value({.opcode = Opcode::aggregate, .type = type}, elements);
}

}  // namespace vulnlore::ir
