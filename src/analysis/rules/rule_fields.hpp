#pragma once

// Typed access to the keys of one YAML map in a rule file.

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/rules/entry_point_rules.hpp"
#include "analysis/rules/taint_rules.hpp"
#include "base/formats/yaml.hpp"

namespace vulnlore::rules {

/// Each `read_` function leaves its `target` unchanged if `key` is absent, and rejects an invalid
/// value with its line.
class RuleFields {
 public:
  explicit RuleFields(const YAML::Node& map);

  /// Returns the value of `key`, if present, and records `key` as valid for `reject_unknown_keys`.
  std::optional<YAML::Node> find_value(std::string_view key);
  /// Returns the items of the list `key`.
  std::vector<YAML::Node> get_list(std::string_view key);
  /// Returns the items of the list `key`, or its single scalar.
  std::vector<YAML::Node> get_scalars(std::string_view key);

  void read_text(std::string_view key, std::string& target);
  void read_flag(std::string_view key, bool& target);
  void read_probability(float& target);
  void read_glob(std::string_view key, Glob& target);
  void read_globs(std::string_view key, std::vector<Glob>& target);
  void read_patterns(std::string_view key, Patterns& target);
  void read_operands(std::string_view key, OperandSet& target);
  void read_weaknesses(WeaknessSet& target);

  /// Returns the index of the value in `choices`; 0 if `key` is absent.
  std::size_t read_choice(std::string_view key, std::initializer_list<std::string_view> choices);

  void require_key(std::string_view key);
  void reject_unknown_keys() const;
  [[noreturn]] void reject_rule(const std::string& message) const;

 private:
  struct Entry {
    std::string key;
    YAML::Node value;
  };

  std::optional<YAML::Node> find_scalar(std::string_view key);

  YAML::Node map_;
  std::vector<Entry> entries_;
  std::vector<std::string_view> valid_keys_;
};

}  // namespace vulnlore::rules
