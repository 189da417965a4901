#pragma once

#include <cstdint>
#include <vector>

#include "analysis/resolution/symbol_table.hpp"

namespace vulnlore::resolution {

/// A call is linked to at most this many overrides.
constexpr std::size_t max_target_count = 24;

/// The targets of a file's calls, in CSR form: those of value `i` are
/// `targets[target_starts[i], target_starts[i + 1])`.
struct CallLinks {
  std::vector<std::uint32_t> target_starts;
  std::vector<CallTarget> targets;
  CallStatistics statistics;
};

CallLinks link_calls(const SymbolTable& symbols, std::uint32_t file);

}  // namespace vulnlore::resolution
