#include "base/storage/format_version.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace vulnlore::storage {

void check_version(std::string_view format_name, std::int64_t found, std::int64_t supported) {
  if (found < 1) {
    throw Error(fmt::format("invalid {} format version {}; this vulnlore reads up to format {}",
                            format_name, found, supported));
  }
  if (found > supported) {
    throw Error(fmt::format("{} format {} needs a later vulnlore; this one reads up to format {}",
                            format_name, found, supported));
  }
}

}  // namespace vulnlore::storage
