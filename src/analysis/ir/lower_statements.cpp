#include <algorithm>
#include <array>

#include "analysis/ir/conditions.hpp"
#include "analysis/ir/lowerer.hpp"
#include "analysis/ir/lowering.hpp"
#include "base/text.hpp"

namespace vulnlore::ir {

ValueId Lowerer::lower_unused_expression(NodeId node) {
  statement_nodes_.push_back(tree_.skip_wrappers(node));
  const auto value = lower_node(node);
  statement_nodes_.pop_back();
  return value;
}

ValueId Lowerer::lower_block(NodeId node) {
  ValueId value = 0;
  for (const auto child : tree_.get_children(node)) {
    const auto result = lower_unused_expression(child);
    if (tree_.get_construct(child) != Construct::handler) value = result;
  }
  return value;
}

ValueId Lowerer::lower_statement(NodeId node) {
  const auto children = tree_.get_children(node);
  if (std::exchange(is_echo_pending_, false)) {
    const auto value = lower_children(node);
    return add_call({.name = "echo", .is_direct = true, .line = builder_.line}, {{0, value}}, true);
  }
  // Python docstrings produce no value.
  if (children.size() == 1 && tree_.get_construct(children.front()) == Construct::string &&
      family_ == "python") {
    return 0;
  }
  const auto value = lower_block(node);
  return family_ == "rust" && tree_.get_text(node).ends_with(';') ? 0 : value;
}

void Lowerer::assume_condition(ValueId condition, bool result) {
  ir::assume_condition(builder_, condition, result, traits_.has_raw_pointers);
}

/// Python and PHP list `elif` and `else` clauses as siblings. `outer_alternatives` are the
/// clauses that follow `node`.
ValueId Lowerer::lower_conditional(NodeId node, std::span<const NodeId> outer_alternatives) {
  set_line(node);
  lower_role(node, 3);
  const auto condition = lower_role(node, 0);
  const bool is_negated = tree_.get_construct(node) == Construct::negated_conditional;
  const auto own_alternatives = tree_.get_field_siblings(node, tree_.find_role(node, 2));
  const auto alternatives = own_alternatives.empty() ? outer_alternatives : own_alternatives;
  const auto consequence = tree_.find_role(node, 1);
  const auto lower_branch = [&](NodeId branch) {
    return is_statement_node(node) ? lower_unused_expression(branch) : lower_node(branch);
  };
  const auto lower_consequence = [&] {
    assume_condition(condition, !is_negated);
    // PHP's `a ?: b` has no consequence node and yields the condition.
    return consequence == no_node && family_ == "php" ? condition : lower_branch(consequence);
  };
  const auto lower_alternative = [&]() -> ValueId {
    assume_condition(condition, is_negated);
    if (alternatives.size() < 2) return alternatives.empty() ? 0 : lower_branch(alternatives[0]);
    if (depth_ >= max_lowering_depth) return lower_node(alternatives[0]);
    ++depth_;
    const auto value = lower_conditional(alternatives[0], alternatives.subspan(1));
    --depth_;
    return value;
  };
  return builder_.join_branches(std::array{builder_.record_branch(lower_consequence),
                                           builder_.record_branch(lower_alternative)});
}

ValueId Lowerer::lower_logical_operator(std::string_view name, ValueId left, NodeId right) {
  const bool is_conjunction = name == "&&";
  auto branch = builder_.record_branch([&] {
    assume_condition(left, is_conjunction);
    return lower_node(right);
  });
  const auto right_value = branch.result;
  if (branch.reachability == Reachability::live) {
    builder_.join_optional_branch(std::move(branch));
  } else {
    // After `is_valid($x) or die()`, the result of `left` is known.
    assume_condition(left, !is_conjunction);
  }
  return builder_.add_value({.opcode = Opcode::merge, .name = intern_string(name)},
                            {left, right_value});
}

void Lowerer::lower_for_each(NodeId node) {
  const auto iterable = lower_role(node, 1);
  const auto target = tree_.find_role(node, 0);
  const auto body = tree_.find_role(node, 2);
  const auto lower_iteration = [&] {
    const auto element = builder_.add_value({.opcode = Opcode::element}, {iterable, 0});
    const auto targets = family_ == "go" ? tree_.get_children(target) : std::vector{target};
    for (const auto variable : targets) {
      assign_target(variable, element, lower_type(tree_.find_role(node, 3)), family_ != "php");
    }
    return lower_unused_expression(body);
  };
  // A clause without a body binds its variables for the enclosing loop or comprehension.
  if (body == no_node) {
    lower_iteration();
  } else {
    builder_.join_optional_branch(builder_.record_branch(lower_iteration));
  }
}

ValueId Lowerer::lower_comprehension(NodeId node) {
  const auto element = tree_.find_role(node, 0);
  const auto branch = builder_.record_branch([&] {
    for (const auto clause : tree_.get_children(node)) {
      if (clause != element) lower_node(clause);
    }
    return lower_node(element);
  });
  return builder_.add_value({.opcode = Opcode::aggregate}, {branch.result});
}

ValueId Lowerer::lower_selection(NodeId node) {
  const auto subject_node = tree_.find_role(node, 0);
  selections_.push_back({});
  bool has_default = family_ == "rust";
  for (const auto child : tree_.get_children(node)) {
    if (child == subject_node) {
      const auto subject = lower_node(child);
      selections_.back().subject = subject;
    } else if (family_ == "ruby" && tree_.get_construct(child) == Construct::block) {
      auto branch = builder_.record_branch([&] { return lower_node(child); });
      selections_.back().branches.push_back(std::move(branch));
      has_default = true;
    } else {
      lower_node(child);
    }
  }
  auto selection = std::move(selections_.back());
  selections_.pop_back();
  if (!has_default && !selection.has_default) selection.branches.emplace_back();
  if (selection.branches.empty()) return 0;
  return builder_.join_branches(selection.branches);
}

void Lowerer::lower_case(NodeId node) {
  if (selections_.empty()) return static_cast<void>(lower_block(node));
  const auto subject = selections_.back().subject;
  const auto label = tree_.find_role(node, 0);
  const auto text = tree_.get_text(node);
  const bool is_default =
      text.starts_with("default") || text.starts_with("case _") || text.starts_with("_ ");
  auto branch = builder_.record_branch([&] {
    const auto pattern = tree_.skip_wrappers(label);
    if (family_ == "rust" && tree_.get_construct(pattern) != Construct::string) {
      assign_target(pattern, subject, 0, true);
    } else if (!is_default && label != no_node) {
      auto constant = lower_node(label);
      if (get_value(constant).opcode == Opcode::aggregate) {
        constant = builder_.file.get_operand(constant, 0);
      }
      // A switch without a subject, or on `true`, has conditions as labels.
      const bool is_condition = subject == 0 || get_value(subject).opcode == Opcode::literal;
      assume_condition(is_condition ? constant : apply_operator("==", subject, constant), true);
    }
    ValueId value = 0;
    for (const auto child : tree_.get_children(node)) {
      if (child != label) value = lower_unused_expression(child);
    }
    return value;
  });
  if (branch.reachability == Reachability::jumped) branch.reachability = Reachability::live;
  selections_.back().has_default |= is_default;
  selections_.back().branches.push_back(std::move(branch));
}

void Lowerer::lower_handler(NodeId node) {
  auto branch = builder_.record_branch([&] { return lower_block(node); });
  const auto reachability = std::min(builder_.reachability, branch.reachability);
  builder_.join_optional_branch(std::move(branch));
  builder_.reachability = reachability;
}

void Lowerer::add_exit(ValueId value, std::uint32_t index) {
  if (value != 0) builder_.add_value({.opcode = Opcode::exit, .index = index}, {value});
}

void Lowerer::lower_return(NodeId node) {
  add_exit(lower_children(node));
  add_parameter_exits();
  builder_.reachability = Reachability::exited;
}

}  // namespace vulnlore::ir
