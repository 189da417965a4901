#include "analysis/rules/rule_fields.hpp"

#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/formats/text_input.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace vulnlore::rules {
namespace {

using formats::reject_node;

constexpr std::size_t max_argument_index = 30;

OperandSet parse_operands(const YAML::Node& node, std::string_view key) {
  const auto text = to_lower(node.Scalar());
  if (text == "receiver") return receiver_operand;
  if (text == "any") return all_arguments;
  const bool is_open_range = text.ends_with("..");
  const auto index = formats::parse_count(text.substr(0, text.size() - (is_open_range ? 2 : 0)));
  if (!index || *index > max_argument_index) {
    reject_node(
        node, fmt::format("{}: expected receiver, any, N or N.. with N from 0 to {}, got '{}'", key,
                          max_argument_index, node.Scalar()));
  }
  return (is_open_range ? all_arguments : first_argument) << *index;
}

}  // namespace

RuleFields::RuleFields(const YAML::Node& map) : map_(map) {
  formats::for_each_entry(map, to_lower, [&](const std::string& key, const YAML::Node& value) {
    if (value.IsNull()) throw Error("the value is missing");
    entries_.push_back({key, value});
  });
}

std::optional<YAML::Node> RuleFields::find_value(std::string_view key) {
  if (!std::ranges::contains(valid_keys_, key)) valid_keys_.push_back(key);
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  return found == entries_.end() ? std::nullopt : std::optional(found->value);
}

std::optional<YAML::Node> RuleFields::find_scalar(std::string_view key) {
  auto value = find_value(key);
  if (value && !value->IsScalar()) reject_node(*value, fmt::format("{}: expected one value", key));
  return value;
}

std::vector<YAML::Node> RuleFields::get_list(std::string_view key) {
  const auto value = find_value(key);
  if (!value) return {};
  if (!value->IsSequence()) reject_node(*value, fmt::format("{}: expected a list of rules", key));
  return {value->begin(), value->end()};
}

std::vector<YAML::Node> RuleFields::get_scalars(std::string_view key) {
  const auto value = find_value(key);
  if (!value) return {};
  auto items = value->IsSequence() ? get_list(key) : std::vector{*value};
  for (const auto& item : items) {
    if (item.IsScalar() && !item.Scalar().empty()) continue;
    reject_node(*value, fmt::format("{}: expected a non-empty string or a list of them", key));
  }
  return items;
}

void RuleFields::read_text(std::string_view key, std::string& target) {
  if (const auto value = find_scalar(key)) target = value->Scalar();
}

void RuleFields::read_flag(std::string_view key, bool& target) {
  const auto value = find_scalar(key);
  if (value && !YAML::convert<bool>::decode(*value, target)) {
    reject_node(*value, fmt::format("{}: expected true or false, got '{}'", key, value->Scalar()));
  }
}

void RuleFields::read_probability(float& target) {
  const auto value = find_scalar("probability");
  if (!value) return;
  const auto number = parse_number(value->Scalar());
  if (!number || *number <= 0 || *number > 1) {
    reject_node(*value,
                fmt::format("probability: expected a number above 0 and at most 1, got '{}'",
                            value->Scalar()));
  }
  target = static_cast<float>(*number);
}

void RuleFields::read_glob(std::string_view key, Glob& target) {
  std::string alternatives;
  for (const auto& item : get_scalars(key)) {
    alternatives += (alternatives.empty() ? "" : "|") + item.Scalar();
  }
  if (!alternatives.empty()) target = Glob(alternatives);
}

void RuleFields::read_globs(std::string_view key, std::vector<Glob>& target) {
  for (const auto& item : get_scalars(key)) target.emplace_back(item.Scalar());
}

void RuleFields::read_patterns(std::string_view key, Patterns& target) {
  for (const auto& item : get_scalars(key)) {
    try {
      target.emplace_back(item.Scalar());
    } catch (const Error& error) {
      reject_node(item, fmt::format("{}: {}", key, error.what()));
    }
  }
}

void RuleFields::read_operands(std::string_view key, OperandSet& target) {
  if (!find_value(key)) return;
  target = 0;
  for (const auto& item : get_scalars(key)) target |= parse_operands(item, key);
}

void RuleFields::read_weaknesses(WeaknessSet& target) {
  const auto items = get_scalars("cwe");
  if (!items.empty()) target = 0;
  for (const auto& item : items) {
    const auto weakness = parse_weakness(item.Scalar());
    if (!weakness) reject_node(item, fmt::format("cwe: unsupported weakness '{}'", item.Scalar()));
    target |= make_weakness_set(*weakness);
  }
}

std::size_t RuleFields::read_choice(std::string_view key,
                                    std::initializer_list<std::string_view> choices) {
  const auto value = find_scalar(key);
  if (!value) return 0;
  const auto* found = std::ranges::find(choices, to_lower(value->Scalar()));
  if (found != choices.end()) return found - choices.begin();
  reject_node(*value, fmt::format("{}: expected one of {}, got '{}'", key, fmt::join(choices, ", "),
                                  value->Scalar()));
}

void RuleFields::require_key(std::string_view key) {
  const auto value = find_value(key);
  if (!value || (value->IsSequence() && value->size() == 0)) {
    reject_rule(fmt::format("the key '{}' is required", key));
  }
}

void RuleFields::reject_unknown_keys() const {
  for (const auto& entry : map_) {
    if (std::ranges::contains(valid_keys_, to_lower(entry.first.Scalar()))) continue;
    reject_node(entry.first, fmt::format("unknown key '{}'; expected one of {}",
                                         entry.first.Scalar(), fmt::join(valid_keys_, ", ")));
  }
}

void RuleFields::reject_rule(const std::string& message) const { reject_node(map_, message); }

}  // namespace vulnlore::rules
