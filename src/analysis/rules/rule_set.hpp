#pragma once

// The bundled rules, combined with the rules in user-specified directories.

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "analysis/rules/entry_point_rules.hpp"
#include "analysis/rules/taint_rules.hpp"

namespace vulnlore::rules {

struct FamilyRules {
  TaintRules taint;
  EntryPointRules entry_points;
};

/// Const member functions are thread-safe. The bundled rules of a family are parsed on first use.
class RuleSet {
 public:
  /// Throws Error, with the file and line, for an invalid rule in `extra_directories`.
  explicit RuleSet(std::span<const std::filesystem::path> extra_directories);

  /// Returns the rules of language `family`; empty rules if `family` is unknown.
  [[nodiscard]] const TaintRules& get_taint_rules(std::string_view family) const;
  [[nodiscard]] const EntryPointRules& get_entry_point_rules(std::string_view family) const;

 private:
  struct LazyRules {
    std::once_flag once;
    FamilyRules rules;
  };

  [[nodiscard]] const FamilyRules& get_family_rules(std::string_view family) const;

  mutable std::map<std::string_view, LazyRules, std::less<>> families_;
};

/// Reads every .yaml and .yml file below `extra_directories`. Their rules precede the bundled
/// rules.
RuleSet load_rules(std::span<const std::filesystem::path> extra_directories = {});

}  // namespace vulnlore::rules
