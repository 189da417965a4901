#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string_view>

#include "analysis/rules/rule_set.hpp"

namespace vulnlore::rules {

inline constexpr auto rule_families = std::to_array<std::string_view>(
    {"c", "csharp", "go", "java", "javascript", "php", "python", "ruby", "rust", "template"});

/// Appends the rules in `text` to `find_rules(family)` for each family that the file names, unless
/// `find_rules` returns null. Throws Error with `file` and the line of the first invalid rule.
void parse_rule_file(std::string_view text, const std::filesystem::path& file,
                     const std::function<FamilyRules*(std::string_view family)>& find_rules);

}  // namespace vulnlore::rules
