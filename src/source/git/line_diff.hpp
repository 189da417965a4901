#pragma once

#include <string_view>
#include <vector>

#include "base/hunk.hpp"

namespace vulnlore::git {

enum class Whitespace { significant, ignored };

/// Returns the hunks that transform `before` into `after`, in line order.
std::vector<Hunk> diff_lines(std::string_view before, std::string_view after,
                             Whitespace whitespace);

}  // namespace vulnlore::git
