#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>

#include "scan/branch/comparison.hpp"

namespace vulnlore::branch {

using NameSet = std::set<std::string_view>;

/// Maps a name to the hash of its declarations with the name masked, which a rename preserves.
using DeclarationMap = std::map<std::string_view, std::uint64_t>;

/// Returns the functions, fields and constants that one side declares and the other never uses.
DeclarationMap find_renamed_globals(const Comparison& comparison);

}  // namespace vulnlore::branch
