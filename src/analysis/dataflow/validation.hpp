#pragma once

// Decides what a condition, or a call that throws, proves about an input.

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "analysis/dataflow/rule_matcher.hpp"

namespace vulnlore::dataflow {

class ValidationAnalyzer {
 public:
  ValidationAnalyzer(const Program& program, RuleMatcher& matcher)
      : program_(program), matcher_(matcher) {}

  /// `version` is a `check` or an `output`.
  Filter get_filter(ValueRef version);

 private:
  /// An operand of a condition with a known result. A call that may throw has no result.
  struct Test {
    ValueRef condition;
    std::uint32_t position = 0;
    std::optional<bool> result;
    /// The operand is computed from the input rather than the input itself.
    bool is_indirect = false;
  };

  Filter evaluate_test(const Test& test, int depth);
  [[nodiscard]] Filter evaluate_operation(const Test& test) const;
  Filter evaluate_call(const Test& test, int depth);
  Filter evaluate_callee(const Test& test, ProcedureRef callee, int depth);
  /// Returns the weaknesses that comparing the tested operand with an allow-list removes.
  [[nodiscard]] WeaknessSet get_allow_list_effect(const Test& test) const;
  /// Returns nothing unless the test matches a regular expression.
  [[nodiscard]] std::optional<Filter> evaluate_regex(const Test& test) const;

  const Program& program_;
  RuleMatcher& matcher_;
  std::unordered_map<std::uint64_t, Filter> filters_;
};

}  // namespace vulnlore::dataflow
