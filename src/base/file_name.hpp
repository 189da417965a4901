#pragma once

#include <string_view>

namespace vulnlore {

/// Returns the part of `path` after its last '/', or all of `path` if it has none.
constexpr std::string_view get_file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

}  // namespace vulnlore
