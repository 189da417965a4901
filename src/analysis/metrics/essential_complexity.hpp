#pragma once

// Measures of unstructured control flow: McCabe's essential complexity, and the knot count of
// Woodward, Hennell and Hedley.

#include <cstddef>
#include <vector>

#include "analysis/cfg/flow_graph.hpp"

namespace vulnlore::metrics {

/// The edges that remain after removing unreachable statements and then, to a fixed point,
/// statements with one successor, self-loops and duplicate edges.
std::vector<cfg::Edge> find_unstructured_edges(const cfg::FlowGraph& graph);

/// Returns 1 plus the sum of (out-degree - 1) over the source statements of `edges`.
std::size_t compute_cyclomatic_complexity(const std::vector<cfg::Edge>& edges);

/// The number of edge pairs whose statement intervals overlap without nesting (knots).
std::size_t count_crossings(std::vector<cfg::Edge> edges);

/// The number of edge pairs that share exactly their lower or their upper endpoint, and so may be
/// drawn crossing.
std::size_t count_shared_endpoints(const std::vector<cfg::Edge>& edges);

}  // namespace vulnlore::metrics
