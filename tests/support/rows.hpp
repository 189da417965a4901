#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace vulnlore::testing {

/// Returns, for each line of `json_lines`, the values of the fields `names` joined by spaces.
std::vector<std::string> extract_fields(std::string_view json_lines,
                                        std::initializer_list<std::string_view> names);

}  // namespace vulnlore::testing
