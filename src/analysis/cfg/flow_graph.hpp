#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "source/syntax/function_tree.hpp"

namespace vulnlore::cfg {

/// A (source, target) pair of statement indices. Statements are numbered in source order.
using Edge = std::pair<std::uint32_t, std::uint32_t>;

/// A function's statement-level control-flow graph. Expressions, including lambdas, are part of
/// their statement.
struct FlowGraph {
  /// Statement 0 is the entry and the last statement is the exit.
  std::uint32_t statement_count = 0;
  std::vector<Edge> edges;
  /// The number of entry-to-exit paths that take each loop at most once.
  double path_count = 0;
  /// The maximum nesting depth of branches, loops, switches and `try`. An `else if` has the depth
  /// of its `if`.
  std::size_t max_nesting = 0;
};

FlowGraph build_flow_graph(const syntax::FunctionTree& syntax);

}  // namespace vulnlore::cfg
