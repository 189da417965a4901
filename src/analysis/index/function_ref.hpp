#pragma once

#include <compare>
#include <cstdint>

namespace vulnlore::index {

/// The address of a unit in a codebase.
struct FunctionRef {
  /// The index in `Codebase::get_files` and `CodeIndex::files`.
  std::uint32_t file_index = 0;
  /// The index in the file's list of units.
  std::uint32_t function_index = 0;

  auto operator<=>(const FunctionRef&) const = default;
};

}  // namespace vulnlore::index
