#include "advisory/record/identifiers.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace vulnlore::record {

constexpr std::array<std::string_view, 2> advisory_id_prefixes = {"CVE-", "GHSA-"};

bool is_cve_id(std::string_view id) {
  const auto parts = split_text(id, '-');
  return parts.size() == 3 && parts[0] == "CVE" && parts[1].size() == 4 && parts[2].size() >= 4 &&
         parts[2].size() <= 19 && std::ranges::all_of(parts[1], is_digit) &&
         std::ranges::all_of(parts[2], is_digit);
}

bool is_advisory_id(std::string_view id) {
  const auto prefix = to_lower(id.substr(0, id.find('-'))) + '-';
  return std::ranges::contains(advisory_id_prefixes, prefix,
                               [](auto known) { return to_lower(known); });
}

std::set<std::string_view> find_advisory_ids(std::string_view text) {
  const auto is_id_character = [](char c) { return is_letter(c) || is_digit(c) || c == '-'; };
  std::set<std::string_view> ids;
  for (const auto prefix : advisory_id_prefixes) {
    for (auto offset = text.find(prefix); offset != std::string_view::npos;) {
      const auto rest = text.substr(offset);
      const std::string_view id(rest.begin(), std::ranges::find_if_not(rest, is_id_character));
      if (id.size() > prefix.size()) ids.insert(id);
      offset = text.find(prefix, offset + id.size());
    }
  }
  return ids;
}

}  // namespace vulnlore::record
