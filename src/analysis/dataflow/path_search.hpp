#pragma once

// Combines the summaries of a taint graph into paths from sources to sinks.

#include <cstdint>
#include <vector>

#include "analysis/dataflow/taint_graph.hpp"

namespace vulnlore::dataflow {

/// A sink is reported with at most this many origins that do not build its SQL or HTML themselves.
constexpr std::size_t max_origins_per_sink = 12;

struct TaintPath {
  rules::Weakness weakness{};
  double probability = 0;
  /// From the source to the sink.
  std::vector<ValueRef> values;
  /// Where the input is inserted into the sink's SQL or HTML, or else the sink.
  ValueRef focus;
};

/// Returns the most probable path to each sink, and further paths to it from other origins.
std::vector<TaintPath> find_taint_paths(const Program& program, const TaintGraph& graph);

}  // namespace vulnlore::dataflow
