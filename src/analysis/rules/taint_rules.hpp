#pragma once

// The rules of one language family that the taint analysis reads.

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/rules/pattern.hpp"
#include "analysis/rules/weakness.hpp"

namespace vulnlore::rules {

/// Bit set of a call's operands: bit 0 is the receiver and bit `n + 1` is argument `n`. Bit 31 also
/// stands for every later argument.
using OperandSet = std::uint32_t;

constexpr OperandSet receiver_operand = 1;
constexpr OperandSet first_argument = 2;
constexpr OperandSet all_arguments = ~receiver_operand;

/// The fields common to all taint rules. A condition with an empty glob always matches.
struct TaintRule {
  std::vector<Pattern> patterns;
  WeaknessSet weaknesses = all_weaknesses;
  float probability = 1;
  /// Compared with each argument of the call: the text of a literal, the name of a constant, or
  /// `key=value` for a keyword argument or an entry of an object literal.
  Glob if_argument;
  Glob unless_argument;
  /// Compared with each name, literal and `key=value` in the enclosing procedure.
  Glob if_nearby;
  Glob unless_nearby;
};

/// A global, a member or a call result that is untrusted for `weaknesses`.
struct SourceRule : TaintRule {
  /// If not 0, the call writes the input to these operands instead of returning it.
  OperandSet outputs = 0;
};

/// A call or assignment that is vulnerable to input. `weaknesses` has exactly one element.
struct SinkRule : TaintRule {
  OperandSet operands = first_argument;
  /// Names under which the operand may be passed as a keyword argument or an object literal's
  /// entry.
  Glob keyword;
  /// If true, matches `object.name = value` and `{name: value}` instead of a call.
  bool is_assignment = false;
  /// If true, also matches an array or object that contains the input.
  bool is_nested = false;
};

/// A call, cast or declared type whose result is safe for `weaknesses`, with `probability`.
struct SanitizerRule : TaintRule {};

/// A call or operator that makes `operands` safe for `weaknesses` where its result is `result`,
/// with `probability`. Without `result`, the call throws on invalid input.
struct ValidatorRule : TaintRule {
  OperandSet operands = first_argument;
  std::optional<bool> result = true;
};

/// Replaces the default for a library call, which is that every operand flows to the result.
struct PropagatorRule : TaintRule {
  OperandSet inputs = all_arguments;
  /// If not 0, `inputs` flow to these operands as well as to the result.
  OperandSet outputs = 0;
};

struct TaintRules {
  std::vector<SourceRule> sources;
  std::vector<SinkRule> sinks;
  std::vector<SanitizerRule> sanitizers;
  std::vector<ValidatorRule> validators;
  std::vector<PropagatorRule> propagators;
};

}  // namespace vulnlore::rules
