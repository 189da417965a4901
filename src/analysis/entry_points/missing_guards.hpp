#pragma once

// Finds entry points that deviate from their siblings by lacking a guard.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/entry_points/entry_points.hpp"

namespace vulnlore::entry_points {

struct GuardedHandler {
  std::vector<std::string> guards;
  /// Keys of the groups that the handler belongs to, from the narrowest: router, class, file,
  /// directory. Empty for a handler that is public by design.
  std::vector<std::string> group_keys;
  /// True if the handler serves GET requests.
  bool is_read_only = false;
};

/// Compares each handler with the others in its narrowest group of at least three handlers. A guard
/// is missing if at least two, and more than half, of them have a guard that the handler lacks, and
/// the handler has no alternative guard. The result is indexed like `handlers`.
std::vector<std::optional<MissingGuard>> find_missing_guards(
    std::span<const GuardedHandler> handlers);

}  // namespace vulnlore::entry_points
