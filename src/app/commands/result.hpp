#pragma once

#include <cstddef>
#include <vector>

#include "app/commands/status.hpp"
#include "base/diagnostic.hpp"

namespace vulnlore::commands {

/// Bounds the memory of a run over millions of unreadable records.
inline constexpr std::size_t max_recorded_diagnostics = 10'000;

template <class Value>
struct Result {
  Value value;
  Status status = Status::success;
  /// The first `max_recorded_diagnostics` notes and warnings, in the order they were logged.
  std::vector<Diagnostic> diagnostics;
};

}  // namespace vulnlore::commands
