#pragma once

// Resolves the handler argument of a registration to the functions that it runs.

#include <vector>

#include "analysis/entry_points/program_view.hpp"

namespace vulnlore::entry_points {

struct Handlers {
  std::vector<ProcedureRef> procedures;
  /// The calls that wrap the handler, such as `requireAdmin(handler)`.
  std::vector<ValueRef> wrappers;
  /// The other arguments of the registration and of the wrappers.
  std::vector<ValueRef> middleware;
};

/// `value` is a function, a wrapped function, a PHP callable, or a class with `rule.methods`.
Handlers resolve_handler(const ProgramView& view, ValueRef value,
                         const rules::EntryPointRule& rule);

/// Selects the handler among the arguments of the registration `call`, and resolves it. A list of
/// options objects gives one `Handlers` per object.
std::vector<Handlers> resolve_registration(const ProgramView& view, ValueRef call,
                                           const rules::EntryPointRule& rule);

/// Resolves a function value or a PHP callable: "name", "Class@method" or [object, "method"].
std::optional<ProcedureRef> find_callable(const ProgramView& view, ValueRef value);

}  // namespace vulnlore::entry_points
