#pragma once

// The result of taint propagation: a summary for each context, and the edges between contexts.
//
// A context is a seed value that is assumed to be tainted: a source, a parameter, or a value that
// receives input from a return or a field. Its facts are the values that the seed reaches. A
// callee's context is computed once and reused at every call, so input returns only to the call
// that passed it. A cost is the negative logarithm of a probability.

#include <cstdint>
#include <vector>

#include "analysis/dataflow/results.hpp"
#include "analysis/dataflow/string_context.hpp"

namespace vulnlore::dataflow {

using FactId = std::uint32_t;
using ContextId = std::uint32_t;

constexpr FactId no_fact = UINT32_MAX;

/// A tainted value, in the file of its context.
struct Fact {
  ContextId context = 0;
  ir::ValueId value = 0;
  Label label = whole_value;
  /// The weaknesses that no sanitizer since the seed has removed.
  WeaknessSet weaknesses = 0;
  /// From the seed.
  float cost = 0;
  FactId parent = no_fact;
  /// For the result of a call, the fact at which the callee returned the input.
  FactId callee_exit = no_fact;
  /// The first fact on the path that inserts the input into SQL, HTML, a command or a file path.
  FactId insertion = no_fact;
  /// The language of the string that this fact inserts the input into.
  Syntax syntax = Syntax::unknown;
};

enum class ContextKind : std::uint8_t {
  /// The seed matches a source rule. Its input returns to every caller.
  source,
  /// The seed is an input parameter of an entry point.
  entry_point,
  /// The seed is a parameter, tainted by the callers that pass input.
  callee,
  /// The seed is a call to a function that returns a source.
  returned,
  /// The seed reads a field, a global or a template variable.
  stored,
};

struct ContextEdge {
  /// The fact that passes, returns or stores the input.
  FactId fact = no_fact;
  /// The call or other value at which it does so.
  ir::ValueId site = 0;
  ContextId target = 0;
  float cost = 0;
  WeaknessSet weaknesses = 0;
};

struct SinkHit {
  FactId fact = no_fact;
  ir::ValueId sink = 0;
  rules::Weakness weakness{};
  float probability = 1;
  /// No rule matched: the sink is a string that looks like SQL or HTML, or an exported sanitizer.
  bool is_inferred = false;
};

struct Context {
  ValueRef seed;
  ContextKind kind = ContextKind::source;
  /// Cost of the first path from a source to the seed.
  float base_cost = 0;
  /// For a source or an entry point: the weaknesses that its input can cause.
  WeaknessSet weaknesses = 0;
  std::vector<ContextEdge> edges;
  std::vector<SinkHit> hits;
};

struct TaintGraph {
  std::vector<Fact> facts;
  std::vector<Context> contexts;
  std::vector<AppliedBound> bounds;
};

}  // namespace vulnlore::dataflow
