#include <algorithm>
#include <ranges>

#include "analysis/ir/lowerer.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::ir {
namespace {

bool is_noreturn_function(std::string_view name) {
  static const WordSet names(
      "exit die wp_die abort raise fail halt panic bail _exit Exit Fatal Fatalf unreachable");
  return names.contains(name);
}

/// Whether the first word of `name` suggests that the function writes to an argument.
bool has_output_parameter(std::string_view name) {
  static const WordSet verbs("read bind should decode unmarshal scan copy parse preg try");
  std::string verb;
  for_each_word(name, [&](std::string_view word) {
    if (verb.empty()) verb = to_lower(word);
  });
  return verbs.contains(verb);
}

}  // namespace

Lowerer::Callee Lowerer::lower_callee(NodeId node) {
  node = tree_.skip_wrappers(node);
  const auto construct = tree_.get_construct(node);
  if (construct == Construct::member && tree_.find_role(node, 0) != no_node) {
    auto receiver = lower_role(node, 0);
    auto name_node = tree_.skip_wrappers(tree_.find_role(node, 1));
    // C++ nests `a::b::c` to the right.
    for (; tree_.get_construct(name_node) == Construct::member;
         name_node = tree_.skip_wrappers(tree_.find_role(name_node, 1))) {
      receiver = builder_.read_member(receiver, get_name(tree_.find_role(name_node, 0)));
    }
    return {receiver, get_name(name_node), false, tree_.get_node(name_node).line};
  }
  if (construct == Construct::member) node = tree_.find_role(node, 1);
  Callee callee{.is_direct = true, .line = builder_.line};
  const auto text = tree_.get_text(node);
  if (tree_.get_construct(node) == Construct::identifier && !text.empty()) {
    callee.name = text;
    // Java keeps methods and variables in separate namespaces.
    callee.receiver = find_visible_variable(text);
    if (family_ == "java" && get_value(callee.receiver).opcode != Opcode::import) {
      callee.receiver = 0;
    }
  } else {
    callee.receiver = lower_node(node);
    if (construct == Construct::self || text == "import") callee.name = text;
  }
  return callee;
}

ValueId Lowerer::lower_call(NodeId node) {
  const auto callee = lower_callee(tree_.find_role(node, 0));
  const auto arguments = tree_.find_role(node, 1);
  if (callee.is_direct && callee.name == "super" && family_ == "python") return read_self("super");
  if (callee.is_direct && family_ == "javascript" &&
      (callee.name == "require" || callee.name == "import")) {
    const auto children = tree_.get_children(arguments);
    if (children.size() == 1 && tree_.get_construct(children.front()) == Construct::string &&
        !tree_.get_text(children.front()).contains("${")) {
      return builder_.add_import(get_name(children.front()), "");
    }
  }
  return finish_call(node, callee, arguments);
}

ValueId Lowerer::lower_method_call(NodeId node) {
  const auto receiver_node = tree_.find_role(node, 0);
  const auto name_node = tree_.find_role(node, 1);
  const auto arguments = tree_.find_role(node, 2);
  Callee callee{.name = get_name(name_node),
                .is_direct = receiver_node == no_node,
                .line = tree_.get_node(name_node == no_node ? node : name_node).line};
  if (!callee.is_direct) {
    callee.receiver = lower_node(receiver_node);
  } else if (apply_class_directive(callee.name, arguments)) {
    return 0;
  } else if (const auto bound = builder_.find_variable(callee.name);
             get_value(bound).opcode == Opcode::import) {
    callee.receiver = bound;
  }
  return finish_call(node, callee, arguments, tree_.find_role(node, 3));
}

ValueId Lowerer::lower_construction(NodeId node) {
  const auto type_node = tree_.find_role(node, 0);
  if (tree_.get_construct(type_node) == Construct::class_definition) return lower_node(type_node);
  const auto text = tree_.get_text(type_node);
  const bool is_expression =
      family_ == "javascript" || text.starts_with('$') || text == "self" || text == "static";
  const auto type = !is_expression                       ? lower_type(text)
                    : text == "self" || text == "static" ? read_self(text)
                                                         : lower_node(type_node);
  std::vector<ValueId> operands = {type};
  lower_arguments(tree_.find_role(node, 1), operands);
  const auto initializer = tree_.find_role(node, 2);
  if (family_ == "java" && initializer != no_node) {
    const auto index = find_or_add_class("");
    builder_.file.classes[index].bases.push_back(type);
    lower_class_body(index, initializer);
  } else if (const auto aggregate = lower_node(initializer)) {
    const auto elements = builder_.file.get_operands(aggregate);
    operands.insert(operands.end(), elements.begin(), elements.end());
    for (const auto element : elements) builder_.file.values[element].is_keyword = true;
  }
  const auto call = add_call(
      {.name = get_simple_type_name(text), .is_direct = true, .line = tree_.get_node(node).line},
      operands, false);
  builder_.file.values[call].is_constructor = true;
  return call;
}

ValueId Lowerer::lower_intrinsic(NodeId node) {
  const auto name = tree_.get_kind_info(node).name;
  std::vector<ValueId> operands = {0};
  if (name == "backtick") {
    operands.push_back(lower_string(node));
  } else if (const auto value = lower_children(node);
             name == "echo" && get_value(value).opcode == Opcode::aggregate) {
    // `echo a, b` nests to the right, and outputs the concatenation.
    for (auto list = value; get_value(list).opcode == Opcode::aggregate;
         list = builder_.file.get_operand(list, 1)) {
      builder_.file.values[list].opcode = Opcode::concatenation;
    }
    operands.push_back(value);
  } else {
    operands.push_back(value);
  }
  return add_call({.name = name, .is_direct = true, .line = builder_.line}, operands,
                  name != "backtick" && name != "include");
}

ValueId Lowerer::lower_macro(NodeId node) {
  auto callee = lower_callee(tree_.find_role(node, 0));
  const auto tokens = tree_.get_text(tree_.find_role(node, 1));
  auto operands = lower_text(tokens.substr(tokens.empty() ? 0 : 1));
  // Format strings capture variables: `"{name}"`.
  for (std::size_t index = 0; index < std::min<std::size_t>(operands.size(), 2); ++index) {
    if (!get_value(operands[index]).is_string) continue;
    for (const auto field : split_text(tokens, '{') | std::views::drop(1)) {
      const auto name = field.substr(0, field.find_first_of(":}"));
      if (const auto variable = builder_.find_variable(name)) operands.push_back(variable);
    }
    break;
  }
  if (callee.name == "vec") return builder_.add_value({.opcode = Opcode::aggregate}, operands);
  operands.insert(operands.begin(), callee.receiver);
  const auto call = add_call(callee, operands, is_statement_node(node));
  if (callee.name.starts_with("write")) add_output(builder_.file.get_operand(call, 1), call, 1);
  return call;
}

void Lowerer::lower_arguments(NodeId arguments, std::vector<ValueId>& operands) {
  const auto construct = tree_.get_construct(arguments);
  if (construct == Construct::comprehension) return operands.push_back(lower_node(arguments));
  // A tagged template passes its text and its substitutions separately.
  if (construct == Construct::string) operands.push_back(builder_.add_literal(get_name(arguments)));
  for (const auto child : tree_.get_children(arguments)) {
    if (tree_.get_construct(child) == Construct::text) continue;
    const auto value = lower_node(child);
    if (get_value(value).opcode == Opcode::pair) builder_.file.values[value].is_keyword = true;
    operands.push_back(value);
  }
}

ValueId Lowerer::finish_call(NodeId node, const Callee& callee, NodeId arguments, NodeId block) {
  const bool is_statement = is_statement_node(node);
  std::vector<ValueId> operands = {callee.receiver};
  lower_arguments(arguments, operands);
  if (block != no_node) operands.push_back(lower_node(block));
  const auto call = add_call(callee, operands, is_statement);
  if (!callee.is_direct && is_statement) add_receiver_outputs(call);
  add_argument_outputs(call, arguments);
  return builder_.read_keyed_call(call);
}

ValueId Lowerer::add_call(const Callee& callee, std::span<const ValueId> operands,
                          bool is_statement) {
  builder_.line = callee.line;
  const auto call = builder_.add_value({.opcode = Opcode::call,
                                        .is_direct = callee.is_direct,
                                        .is_statement = is_statement,
                                        .name = intern_string(callee.name)},
                                       operands);
  if (is_noreturn_function(callee.name) && (callee.is_direct || is_upper(callee.name.front()))) {
    builder_.reachability = Reachability::exited;
  }
  return call;
}

void Lowerer::add_output(ValueId variable, ValueId call, std::size_t position) {
  const auto current = builder_.find_current_version(variable);
  if (current == 0) return;
  builder_.add_version({.opcode = Opcode::output, .index = static_cast<std::uint32_t>(position)},
                       current, {current, call});
}

void Lowerer::add_argument_outputs(ValueId call, NodeId arguments) {
  const auto& file = builder_.file;
  const auto operand_count = get_value(call).operand_count;
  if (operand_count < 2) return;
  const bool has_outputs = get_value(call).is_statement || traits_.has_raw_pointers ||
                           has_output_parameter(file.get_name(call));
  const auto children = has_outputs ? std::vector<NodeId>() : tree_.get_children(arguments);
  for (std::size_t position = 1; position < operand_count; ++position) {
    const auto text = position <= children.size() ? tree_.get_text(children[position - 1]) : "";
    const bool is_reference = family_ == "rust" ? text.starts_with("&mut ")
                                                : text.starts_with('&') || text.starts_with("out ");
    if (has_outputs || is_reference) add_output(file.get_operand(call, position), call, position);
  }
}

/// In `builder.append(a).append(b)`, both calls modify `builder`.
void Lowerer::add_receiver_outputs(ValueId call) {
  const auto& file = builder_.file;
  std::vector<ValueId> chain;
  auto receiver = call;
  for (; get_value(receiver).opcode == Opcode::call && !get_value(receiver).is_direct;
       receiver = file.get_operand(receiver, 0)) {
    chain.push_back(receiver);
  }
  if (get_value(receiver).opcode == Opcode::global && family_ != "php") return;
  for (const auto link : chain | std::views::reverse) {
    if (get_value(link).operand_count > 1) add_output(receiver, link, 0);
  }
}

}  // namespace vulnlore::ir
