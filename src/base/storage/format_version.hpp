#pragma once

#include <cstdint>
#include <string_view>

namespace vulnlore::storage {

/// Throws an Error that names both versions unless `found` is from 1 to `supported`. `format_name`
/// is a noun such as "corpus".
void check_version(std::string_view format_name, std::int64_t found, std::int64_t supported);

}  // namespace vulnlore::storage
