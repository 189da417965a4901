#pragma once

// Queries on IR values that are shared by the entry point and guard detectors.

#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/resolution/program.hpp"
#include "analysis/rules/rule_set.hpp"

namespace vulnlore::entry_points {

using resolution::ClassRef;
using resolution::ProcedureRef;
using resolution::ValueRef;

/// The maximum recursion depth through wrappers, routers and base classes, which may be cyclic.
constexpr int max_depth = 8;

class ProgramView {
 public:
  ProgramView(const resolution::Program& analyzed_program, const rules::RuleSet& rule_set)
      : program(analyzed_program), rule_set_(rule_set) {}

  [[nodiscard]] const rules::EntryPointRules& get_rules(std::uint32_t file) const;
  [[nodiscard]] ir::Opcode get_opcode(ValueRef value) const {
    return program.get_value(value).opcode;
  }
  [[nodiscard]] std::string_view get_name(ValueRef value) const;
  [[nodiscard]] std::string_view get_name(ProcedureRef procedure) const;
  [[nodiscard]] std::string_view get_name(ClassRef type) const;
  /// Returns operand `position` of `value`; for a variable, its version before checks and calls.
  [[nodiscard]] ValueRef get_operand(ValueRef value, std::size_t position) const;
  /// Returns the operands of `value`, excluding the receiver of a call.
  [[nodiscard]] std::vector<ValueRef> get_children(ValueRef value) const;
  [[nodiscard]] std::optional<ClassRef> get_owner(ProcedureRef procedure) const;
  [[nodiscard]] std::vector<ProcedureRef> list_methods(ClassRef type) const;
  /// Returns `type` and its base classes in the program, most derived first.
  [[nodiscard]] std::vector<ClassRef> list_hierarchy(ClassRef type) const;
  /// Returns the annotations of `procedure`, followed by the annotations of its abstract bases.
  [[nodiscard]] std::vector<ValueRef> list_annotations(ProcedureRef procedure) const;
  /// Returns the annotations of `type` and of its base classes.
  [[nodiscard]] std::vector<ValueRef> list_annotations(ClassRef type) const;

  /// Returns the values of `procedure` and its nested functions. For top-level code, excludes
  /// functions.
  [[nodiscard]] auto get_body(ProcedureRef procedure) const {
    const auto& file = program.get_ir(procedure.file);
    const auto& definition = program.get_procedure(procedure);
    return std::views::iota(definition.first_value, definition.end_value) |
           std::views::filter([&file, procedure](ir::ValueId id) {
             return procedure.index != 0 || file.values[id].procedure == 0;
           }) |
           std::views::transform(
               [procedure](ir::ValueId id) { return ValueRef{procedure.file, id}; });
  }

  /// Evaluates a string literal, a constant or a concatenation; an unknown part becomes "{}".
  [[nodiscard]] std::optional<std::string> find_string(ValueRef value, int depth = 0) const;
  /// Returns the elements of `value` if it is an array or object, otherwise `value` itself.
  [[nodiscard]] std::vector<ValueRef> list_items(ValueRef value) const;
  /// Returns the strings in `value`, which may be a list.
  [[nodiscard]] std::vector<std::string> list_strings(ValueRef value) const;
  /// Returns the value of the keyword argument or options entry of `call` whose key matches `keys`.
  [[nodiscard]] std::optional<ValueRef> find_option(ValueRef call, const rules::Glob& keys) const;

  [[nodiscard]] bool matches_any(std::span<const rules::Pattern> patterns, ValueRef value) const;
  /// Returns true if any of `patterns` matches the name, type or a base class of `value`.
  [[nodiscard]] bool matches_any_type(std::span<const rules::Pattern> patterns,
                                      ValueRef value) const;

  const resolution::Program& program;

 private:
  const rules::RuleSet& rule_set_;
};

bool matches_any_glob(std::span<const rules::Glob> globs, std::string_view text);

}  // namespace vulnlore::entry_points
