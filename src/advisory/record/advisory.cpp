#include "advisory/record/advisory.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "advisory/record/identifiers.hpp"

namespace vulnlore::record {

bool has_ranges(const std::vector<Affected>& products) {
  return std::ranges::any_of(products, [](auto& product) { return !product.ranges.empty(); });
}

std::string_view get_name(Format format) {
  constexpr std::array names = {"text", "row", "cve5", "nvd", "osv", "csaf"};
  return names.at(std::to_underlying(format));
}

std::string_view get_name(State state) {
  constexpr std::array names = {"published", "rejected", "withdrawn"};
  return names.at(std::to_underlying(state));
}

std::string format_location(const Advisory& advisory) {
  return advisory.file + ":" + std::to_string(advisory.line);
}

std::string find_cve_id(const Advisory& advisory) {
  if (is_cve_id(advisory.id)) return advisory.id;
  const auto alias = std::ranges::find_if(advisory.aliases, is_cve_id);
  return alias == advisory.aliases.end() ? "" : *alias;
}

}  // namespace vulnlore::record
