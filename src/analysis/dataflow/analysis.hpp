#pragma once

// Entry functions of the program analysis.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/dataflow/results.hpp"
#include "analysis/entry_points/entry_points.hpp"
#include "analysis/resolution/program.hpp"
#include "analysis/rules/rule_set.hpp"

namespace vulnlore::dataflow {

/// Finds the paths from the sources of `rule_set` and the input parameters of `entry_points` to the
/// sinks of `weaknesses`.
FlowResults find_flows(const resolution::Program& program, const rules::RuleSet& rule_set,
                       std::span<const entry_points::EntryPoint> entry_points,
                       rules::WeaknessSet weaknesses = rules::all_weaknesses);

/// Returns the most probable call path from each entry point that reaches `line` of `path`, in
/// descending order of score. Throws if the program has no such file or line.
std::vector<CallPath> find_call_paths(const resolution::Program& program,
                                      std::span<const entry_points::EntryPoint> entry_points,
                                      std::string_view path, std::uint32_t line);

}  // namespace vulnlore::dataflow
