#include "analysis/rules/weakness.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.hpp"

namespace vulnlore::rules {
namespace {

constexpr auto weakness_table = std::to_array<WeaknessInfo>({
    {Weakness::sql_injection, "CWE-89", "sql-injection", "SQL injection", "564"},
    {Weakness::command_injection, "CWE-78", "command-injection", "command injection", "77 88"},
    {Weakness::code_injection, "CWE-94", "code-injection", "code injection", "95 96 917"},
    {Weakness::template_injection, "CWE-1336", "template-injection", "template injection", ""},
    {Weakness::cross_site_scripting, "CWE-79", "xss", "cross-site scripting", "80 83 87"},
    {Weakness::path_traversal, "CWE-22", "path-traversal", "path traversal", "23 29 35 36 73"},
    {Weakness::file_inclusion, "CWE-98", "file-inclusion", "file inclusion", ""},
    {Weakness::request_forgery, "CWE-918", "ssrf", "server-side request forgery", ""},
    {Weakness::open_redirect, "CWE-601", "open-redirect", "open redirect", ""},
    {Weakness::deserialization, "CWE-502", "deserialization", "unsafe deserialization", ""},
    {Weakness::external_entity, "CWE-611", "xxe", "XML external entity", "776"},
    {Weakness::ldap_injection, "CWE-90", "ldap-injection", "LDAP injection", ""},
    {Weakness::xpath_injection, "CWE-643", "xpath-injection", "XPath injection", ""},
    {Weakness::nosql_injection, "CWE-943", "nosql-injection", "NoSQL injection", ""},
    {Weakness::regex_injection, "CWE-1333", "regex-injection", "regular expression injection",
     "730"},
    {Weakness::prototype_pollution, "CWE-1321", "prototype-pollution", "prototype pollution", ""},
    {Weakness::unsafe_reflection, "CWE-470", "unsafe-reflection", "unsafe reflection", ""},
    {Weakness::buffer_overflow, "CWE-120", "buffer-overflow", "buffer overflow",
     "119 121 122 787 789"},
    {Weakness::array_index, "CWE-129", "array-index", "unchecked array index", "125"},
    {Weakness::format_string, "CWE-134", "format-string", "format string", ""},
});

std::string normalize_weakness_name(std::string_view text) {
  auto name = to_lower(trim_whitespace(text));
  if (name.starts_with("cwe-")) name.erase(0, 4);
  return name.erase(0, name.find_first_not_of('0'));
}

}  // namespace

std::span<const WeaknessInfo> get_weaknesses() { return weakness_table; }

const WeaknessInfo& get_weakness_info(Weakness weakness) {
  return weakness_table[std::to_underlying(weakness)];
}

std::optional<Weakness> parse_weakness(std::string_view text) {
  const auto name = normalize_weakness_name(text);
  if (name.empty()) return std::nullopt;
  for (const auto& info : weakness_table) {
    if (name == info.name || name == info.id.substr(4) ||
        std::ranges::contains(split_text(info.related_numbers, ' '), name)) {
      return info.weakness;
    }
  }
  return std::nullopt;
}

WeaknessSet parse_weakness_filter(std::string_view text) {
  using enum Weakness;
  constexpr auto code_weaknesses =
      make_weakness_set(code_injection, template_injection, unsafe_reflection, file_inclusion);
  if (const auto name = normalize_weakness_name(text); name == "74" || name == "injection") {
    return code_weaknesses |
           make_weakness_set(sql_injection, command_injection, cross_site_scripting, ldap_injection,
                             xpath_injection, nosql_injection);
  }
  const auto weakness = parse_weakness(text);
  if (!weakness) return 0;
  if (weakness == code_injection) return code_weaknesses | make_weakness_set(deserialization);
  if (weakness == path_traversal) return make_weakness_set(path_traversal, file_inclusion);
  return make_weakness_set(*weakness);
}

}  // namespace vulnlore::rules
