#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace vulnlore {

/// Shortens `text` to `width` columns with an ellipsis. Keeps mostly the suffix, which is the part
/// that distinguishes paths. `text` must contain no control characters.
std::string elide_text(std::string_view text, std::size_t width);

}  // namespace vulnlore
