#pragma once

// Results of the program analysis. They do not refer to the IR, so they outlive it.

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/resolution/program.hpp"
#include "analysis/rules/weakness.hpp"

namespace vulnlore::dataflow {

struct Step {
  std::string path;
  std::uint32_t line = 0;
  /// Name of the enclosing function, such as "OrderRepository.findSorted" or "(top level)".
  std::string name;
  /// The expression that carries the input, such as "req.query.id" or "db.query()".
  std::string expression;
};

struct Flow {
  rules::Weakness weakness{};
  /// Review priority in (0, 1].
  double score = 0;
  /// From the source (first) to the sink (last); never empty.
  std::vector<Step> steps;
  /// Identifies the flow across revisions; independent of line numbers.
  std::uint64_t fingerprint = 0;
};

/// Calls from an entry point (first step) to a target line (last step).
struct CallPath {
  std::string route;
  double score = 0;
  std::vector<Step> steps;
};

/// A location where a limit made the analysis incomplete.
struct AppliedBound {
  std::string path;
  std::uint32_t line = 0;
  /// Names the limit and its value.
  std::string description;
};

struct FlowResults {
  /// In descending order of score.
  std::vector<Flow> flows;
  std::vector<AppliedBound> bounds;
};

}  // namespace vulnlore::dataflow
