#include "advisory/check/comparability.hpp"

#include <algorithm>

#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::check {
namespace {

using version::split_once;

constexpr auto npos = std::string_view::npos;

/// Returns "5.1.1" for "CGAL-5.1.1" and "8u361" for "Oracle Java SE:8u361".
std::string_view strip_product_name(std::string_view version) {
  constexpr std::ptrdiff_t min_letter_count = 3;
  const auto digit = version.find_first_of("0123456789");
  if (digit == npos || digit == 0) return version;
  auto name = version.substr(0, digit);
  if (to_lower(name.back()) == 'v') name.remove_suffix(1);
  const bool is_name = std::ranges::count_if(name, is_letter) >= min_letter_count &&
                       std::string_view(" :-_").contains(name.back());
  return is_name ? version.substr(digit) : version;
}

/// Returns "1.5.1" for "1:1.5.1+dfsg-2".
std::string_view get_upstream_version(std::string_view version) {
  if (const auto [epoch, rest] = split_once(version, ':'); !rest.empty()) version = rest;
  return split_once(version.substr(0, version.rfind('-')), '+').first;
}

}  // namespace

std::string get_version_format(std::string_view version) {
  constexpr std::size_t min_serial_length = 3;
  if (version::is_commit_id(version)) return "commit";
  const auto text = to_lower(split_once(version::strip_version_prefix(version), '+').first);
  // A build number, year or date does not share a sequence with dotted versions.
  std::string format = text.size() >= min_serial_length && !text.contains('.') ? "#" : "";
  for (const char c : text) {
    if (!is_digit(c) && c != '.') format += is_letter(c) ? c : '-';
  }
  // Letter releases, such as 1.0.2a and 1.0.2k, are one sequence.
  return format.size() == 1 && is_letter(text.back()) ? "a" : format;
}

bool is_next_version(std::string_view last_affected, std::string_view fixed) {
  auto earlier = version::split_alphanumeric_runs(version::strip_version_prefix(last_affected));
  auto later = version::split_alphanumeric_runs(version::strip_version_prefix(fixed));
  const auto size = std::max(earlier.size(), later.size());
  earlier.resize(size, "0");
  later.resize(size, "0");
  const auto [old_part, new_part] = std::ranges::mismatch(earlier, later, [](auto& a, auto& b) {
    return version::compare_words_then_numbers(a, b) == 0;
  });
  if (old_part == earlier.end() || (old_part == earlier.begin() && size > 1)) return false;
  return version::is_number(*old_part) && version::is_number(*new_part) &&
         version::compare_numbers(version::get_next_branch(*old_part), *new_part) == 0 &&
         std::all_of(new_part + 1, later.end(), version::is_zero);
}

std::vector<version::Range> strip_packaging(const record::Affected& recorded,
                                            const std::vector<extract::Claim>& claims) {
  const bool claims_have_revisions = std::ranges::any_of(claims, [](const auto& claim) {
    return version::get_upper_bound(claim.get_range()).version.contains('-');
  });
  const bool strips_revisions =
      version::has_package_revisions(recorded.scheme) && !claims_have_revisions;
  auto ranges = recorded.ranges;
  for (auto& range : ranges) {
    for (auto* bound : {&range.introduced, &range.fixed, &range.last_affected, &range.exact}) {
      const auto text = strip_product_name(*bound);
      *bound = std::string(strips_revisions ? get_upstream_version(text) : text);
    }
  }
  return ranges;
}

std::string_view strip_major_suffix(std::string_view name) {
  // gopkg.in writes the suffix as ".vN".
  const auto offset = name.rfind(name.starts_with("gopkg.in/") ? ".v" : "/v");
  return offset != npos && version::is_number(name.substr(offset + 2)) ? name.substr(0, offset)
                                                                       : name;
}

void restrict_to_go_module(record::Affected& recorded, std::vector<extract::Claim>& claims) {
  if (recorded.ecosystem != "go") return;
  const auto base_length = strip_major_suffix(recorded.product).size();
  const bool has_suffix = base_length < recorded.product.size();
  const auto major = has_suffix ? recorded.product.substr(base_length + 2) : "1";
  const auto is_in_module = [&](const std::string& text) {
    return version::is_on_branch(text, major) || (!has_suffix && version::is_on_branch(text, "0"));
  };
  // A module path without "/vN" lists any major version above 1 as "+incompatible".
  const auto is_listed = [&](const std::string& text) {
    const auto text_major = split_once(version::strip_version_prefix(text), '.').first;
    return std::ranges::any_of(recorded.ranges, [&](const auto& range) {
      return version::is_on_branch(version::get_upper_bound(range).version, text_major);
    });
  };
  std::erase_if(claims, [&](const extract::Claim& claim) {
    const auto end = version::get_upper_bound(claim.get_range()).version;
    return !end.empty() && !is_in_module(end) && !is_listed(end);
  });
  if (!has_suffix) return;
  for (auto& range : recorded.ranges) {
    const bool contains_first_release = version::contains(range, major, recorded.scheme);
    if (range.introduced.empty() && range.exact.empty() && contains_first_release) {
      range.introduced = major;
    }
  }
}

}  // namespace vulnlore::check
