#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace vulnlore::rules {

enum class Weakness : std::uint8_t {
  sql_injection,
  command_injection,
  code_injection,
  template_injection,
  cross_site_scripting,
  path_traversal,
  file_inclusion,
  request_forgery,
  open_redirect,
  deserialization,
  external_entity,
  ldap_injection,
  xpath_injection,
  nosql_injection,
  regex_injection,
  prototype_pollution,
  unsafe_reflection,
  buffer_overflow,
  array_index,
  format_string,
};

/// Bit set indexed by `Weakness`.
using WeaknessSet = std::uint32_t;

constexpr WeaknessSet make_weakness_set(std::same_as<Weakness> auto... weaknesses) {
  return ((WeaknessSet{1} << std::to_underlying(weaknesses)) | ...);
}

constexpr WeaknessSet all_weaknesses = (make_weakness_set(Weakness::format_string) << 1U) - 1;

struct WeaknessInfo {
  Weakness weakness;
  /// The CWE identifier, such as "CWE-89".
  std::string_view id;
  /// The name that `--cwe` accepts, such as "sql-injection".
  std::string_view name;
  /// The display name, such as "SQL injection".
  std::string_view title;
  /// Space-separated numbers of the related CWEs that are reported under `id`.
  std::string_view related_numbers;
};

/// Returns the descriptions of all weaknesses, indexed by `Weakness`.
std::span<const WeaknessInfo> get_weaknesses();
const WeaknessInfo& get_weakness_info(Weakness weakness);

/// Accepts "CWE-89", "89", "sql-injection", or a related CWE such as "CWE-23", in any letter case.
std::optional<Weakness> parse_weakness(std::string_view text);
/// Returns the weaknesses that a `--cwe` filter selects: CWE-94 includes template injection, CWE-22
/// file inclusion, and CWE-74 every injection. Returns 0 for an unknown name.
WeaknessSet parse_weakness_filter(std::string_view text);

}  // namespace vulnlore::rules
