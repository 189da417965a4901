#pragma once

#include <string_view>

namespace vulnlore::commit_index {

/// Returns the name of the function that encloses the line starting at `offset`, or "". Uses
/// indentation, like git's hunk headers: parsing every version of every file would cost many times
/// more than diffing.
std::string_view find_enclosing_function(std::string_view text, std::size_t offset);

}  // namespace vulnlore::commit_index
