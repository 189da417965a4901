#pragma once

// The attack surface: the functions through which input enters, with their access checks.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/resolution/program.hpp"
#include "analysis/rules/rule_set.hpp"

namespace vulnlore::entry_points {

/// A guard that most sibling entry points have and this entry point does not.
struct MissingGuard {
  std::string name;
  /// The number of siblings that have the guard `name`.
  std::size_t guarded_sibling_count = 0;
  std::size_t sibling_count = 0;
};

struct EntryPoint {
  resolution::ProcedureRef procedure;
  std::string path;
  /// The display name: "Class.method", a function name, an inline handler's route or "(top level)".
  std::string name;
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  /// The route label, such as "GET /notes/:id" or "on login". Multiple labels are joined with ", ".
  std::string route;
  /// The probability that the caller is untrusted: 1 for a route, lower for `main` and exports.
  float probability = 1;
  /// The parameters that are untrusted as a whole. Request objects are matched by source rules.
  std::vector<ir::ValueId> inputs;
  /// True if a string that the handler returns is sent as an HTML response body.
  bool returns_html = false;
  /// The guards that apply on every route of the handler.
  std::vector<std::string> guards;
  std::optional<MissingGuard> missing_guard;
};

/// Returns one entry point per handler, ordered by path and line. `include_exported` adds the
/// public functions of a library.
std::vector<EntryPoint> find_entry_points(const resolution::Program& program,
                                          const rules::RuleSet& rule_set, bool include_exported);

}  // namespace vulnlore::entry_points
