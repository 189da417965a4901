#include "support/helpers.hpp"

#include <cstdlib>

namespace vulnlore::testing {

namespace fs = std::filesystem;

fs::path get_source_path(const fs::path& relative) { return VULNLORE_SOURCE_DIR / relative; }

std::optional<fs::path> find_reference_path(const fs::path& relative) {
  const char* root = std::getenv("VULNLORE_REFERENCE_DATA");
  if (root == nullptr || *root == '\0') return std::nullopt;
  return root / relative;
}

}  // namespace vulnlore::testing
