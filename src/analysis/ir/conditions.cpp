#include "analysis/ir/conditions.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::ir {
namespace {

constexpr int max_visit_count = 64;
/// Limit on operand steps from a tested value to a variable; covers `urlparse(url).host.lower()`.
constexpr int max_derivation_depth = 6;

/// Returns the truth value of `x` that `x OPERATOR constant` implies, as in `indexOf(a) >= 0`.
std::optional<bool> get_implied_truth(std::string_view operator_name, std::string_view constant) {
  static const WordSet false_constants("false null nil none undefined nullptr 0 -1");
  const auto text = to_lower(constant);
  const bool is_false = false_constants.contains(text);
  if (!is_false && text != "true" && text != "1") return std::nullopt;
  if (operator_name == "==") return !is_false;
  if (operator_name == "!=") return is_false;
  return operator_name.starts_with('>');
}

class ConditionVisitor {
 public:
  ConditionVisitor(Builder& builder, bool has_bounds_checks)
      : builder_(builder), file_(builder.file), has_bounds_checks_(has_bounds_checks) {}

  void visit_condition(ValueId condition, bool result) {
    if (++visit_count_ > max_visit_count) return;
    condition = file_.get_first_version(condition);
    const auto value = file_.values[condition];
    switch (value.opcode) {
      case Opcode::variable:
        return visit_condition(file_.get_operand(condition, 0), result);
      case Opcode::merge:
        // Exact for a true `&&` and a false `||`. Otherwise the operands usually test one variable,
        // as in `x == "a" || x == "b"` and `x && !is_valid(x)`.
        if (value.name == 0) return;
        visit_condition(file_.get_operand(condition, 0), result);
        return visit_condition(file_.get_operand(condition, 1), result);
      case Opcode::operation:
        return visit_operation(condition, result);
      case Opcode::element:
        return check_operand(condition, 1, result);
      case Opcode::call:
        return visit_call(condition, result);
      default:
        return;
    }
  }

 private:
  void visit_call(ValueId call, bool result) {
    constexpr std::size_t max_operand_count = 4;
    const auto value = file_.values[call];
    const auto operand_count = std::min<std::size_t>(value.operand_count, max_operand_count);
    for (std::size_t position = value.is_direct ? 1 : 0; position < operand_count; ++position) {
      check_operand(call, position, result);
      // PHP's `isset($allowed[$key])` tests the key.
      const auto operand = file_.get_operand(call, position);
      if (file_.get_name(call) == "isset" && file_.values[operand].opcode == Opcode::element) {
        check_operand(operand, 1, result);
      }
    }
    // In `pattern.matcher(x).matches()`, the receiver call has the tested argument.
    const auto receiver = file_.get_operand(call, 0);
    if (operand_count == 1 && file_.values[receiver].opcode == Opcode::call) {
      visit_condition(receiver, result);
    }
  }

  void visit_operation(ValueId operation, bool result) {
    const std::string name(file_.get_name(operation));
    const auto left = file_.get_operand(operation, 0);
    if (name == "!" || name == "ok") return visit_condition(left, result == (name == "ok"));
    const bool is_equality = name == "==" || name == "!=";
    const bool is_order = name == "<" || name == ">" || name == "<=" || name == ">=";
    if (is_equality || is_order) {
      visit_comparison_with_constant(operation, name, result);
    }
    const bool is_membership = name == "in" || name == "=~";
    if ((is_equality && result == (name == "==")) || is_membership ||
        (is_order && has_bounds_checks_)) {
      check_operand(operation, 0, result);
      if (name != "in" || file_.values[left].is_string) check_operand(operation, 1, result);
    }
  }

  void visit_comparison_with_constant(ValueId operation, std::string_view name, bool result) {
    for (const std::size_t position : {0, 1}) {
      const auto constant = file_.get_operand(operation, 1 - position);
      const auto& value = file_.values[constant];
      if (value.opcode != Opcode::literal || value.is_string) continue;
      if (const auto truth = get_implied_truth(name, file_.get_name(constant))) {
        visit_condition(file_.get_operand(operation, position), *truth == result);
      }
    }
  }

  void check_operand(ValueId condition, std::size_t position, bool result) {
    std::vector<ValueId> checked;
    const Value check{
        .opcode = Opcode::check, .is_true = result, .index = static_cast<std::uint32_t>(position)};
    check_sources(file_.get_operand(condition, position), condition, check, 0, checked);
  }

  /// Checks `subject` and the variables that it was computed from.
  void check_sources(ValueId subject, ValueId condition, Value check, int depth,
                     std::vector<ValueId>& checked) {
    constexpr std::size_t max_checked_count = 12;
    const auto first_version = file_.get_first_version(subject);
    if (subject == 0 || depth > max_derivation_depth || checked.size() >= max_checked_count ||
        std::ranges::contains(checked, first_version)) {
      return;
    }
    const auto value = file_.values[first_version];
    if (value.opcode == Opcode::literal) return;
    checked.push_back(first_version);
    if (const auto current = builder_.find_current_version(subject)) {
      builder_.add_version(check, current, {current, condition});
    }
    const bool is_derived = value.opcode == Opcode::call || value.opcode == Opcode::member ||
                            value.opcode == Opcode::concatenation || value.opcode == Opcode::cast ||
                            value.opcode == Opcode::operation;
    if (!is_derived && value.opcode != Opcode::variable) return;
    if (is_field_of_input(first_version)) return;
    check.is_indirect |= is_derived;
    for (std::size_t position = value.is_direct ? 1 : 0; position < value.operand_count;
         ++position) {
      check_sources(file_.get_operand(first_version, position), condition, check, depth + 1,
                    checked);
    }
  }

  /// Whether `id` reads a single field. A test of a field does not validate its object.
  [[nodiscard]] bool is_field_of_input(ValueId id) const {
    static const WordSet url_parts("host hostname netloc origin Host Hostname Authority");
    const auto opcode = file_.values[id].opcode;
    const auto name = file_.get_name(id);
    if (opcode == Opcode::member) return !url_parts.contains(name) && name != "parents";
    return opcode == Opcode::call && file_.values[id].operand_count == 2 &&
           file_.values[file_.get_operand(id, 1)].is_string;
  }

  Builder& builder_;
  const FileIr& file_;
  bool has_bounds_checks_;
  int visit_count_ = 0;
};

}  // namespace

void assume_condition(Builder& builder, ValueId condition, bool result, bool has_bounds_checks) {
  ConditionVisitor(builder, has_bounds_checks).visit_condition(condition, result);
}

}  // namespace vulnlore::ir
