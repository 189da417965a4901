#pragma once

#include <span>
#include <string_view>

#include "analysis/ir/constructs.hpp"

namespace vulnlore::ir {

struct ConstructRule {
  Construct construct;
  /// Space-separated node kinds. A kind that the grammar does not have is skipped.
  std::string_view kinds;
  /// Space-separated, each with alternatives between `|`: a field name, `>kind`, `#position`, or
  /// `-` for a role that these kinds do not have.
  std::string_view roles;
};

struct LanguageRules {
  LanguageTraits traits;
  std::span<const ConstructRule> rules;
};

/// Returns no rules for an unknown `family`.
LanguageRules get_language_rules(std::string_view family);

}  // namespace vulnlore::ir
