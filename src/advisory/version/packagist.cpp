// PHP's version_compare, which Composer uses.

#include <array>

#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::version {
namespace {

/// PHP's placeholder for a numeric part in its table of special version forms.
constexpr std::string_view any_number = "#";

std::vector<std::string> parse_php_parts(std::string_view version) {
  std::vector<std::string> parts;
  for (const auto component : split_text(strip_version_prefix(version), '.')) {
    if (component == any_number) parts.emplace_back(component);
    for (const auto& token : split_alphanumeric_runs(component))
      parts.push_back(token == "RC" ? "rc" : token);
  }
  return parts;
}

/// Matches `part` against the special forms by prefix. An unknown word ranks as "dev".
std::ptrdiff_t get_form_rank(std::string_view part) {
  constexpr std::array<std::string_view, 6> forms = {"dev", "a", "b", "rc", any_number, "p"};
  if (is_number(part)) part = any_number;
  const auto* form =
      std::ranges::find_if(forms, [&](auto prefix) { return part.starts_with(prefix); });
  return form == forms.end() ? 0 : form - forms.begin();
}

}  // namespace

Order compare_packagist(std::string_view left, std::string_view right) {
  const auto compare_parts = [](const std::string& a, const std::string& b) -> Order {
    if (is_number(a) && is_number(b)) return compare_numbers(a, b);
    if (a.empty() && is_number(b)) return Order::less;
    if (b.empty() && is_number(a)) return Order::greater;
    return get_form_rank(a.empty() ? any_number : a) <=> get_form_rank(b.empty() ? any_number : b);
  };
  return compare_padded(parse_php_parts(left), parse_php_parts(right), {}, compare_parts);
}

}  // namespace vulnlore::version
