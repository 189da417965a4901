#include "app/registry/option.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "app/registry/usage_error.hpp"
#include "base/text.hpp"

namespace vulnlore::registry {
namespace {

std::string format_value(const Value& value) {
  return std::visit([](const auto& alternative) { return fmt::to_string(alternative); }, value);
}

[[noreturn]] void reject_value(const Option& option, std::string_view expected,
                               const Value& value) {
  throw UsageError(
      fmt::format("{}: expected {}, got '{}'", option.name, expected, format_value(value)));
}

std::string describe_range(const Option& option) {
  const auto* noun = option.type == ValueType::integer ? "an integer" : "a number";
  if (std::isfinite(option.max_value))
    return fmt::format("{} from {} to {}", noun, option.min_value, option.max_value);
  if (std::isfinite(option.min_value))
    return fmt::format("{} of at least {}", noun, option.min_value);
  return noun;
}

template <class Number>
std::optional<Number> parse_number(const Value& value) {
  if (const auto* number = std::get_if<Number>(&value)) return *number;
  const auto text = format_value(value);
  const auto* const end = text.data() + text.size();
  Number number{};
  if (std::from_chars(text.data(), end, number) != std::from_chars_result{end, std::errc()})
    return std::nullopt;
  return number;
}

template <class Number>
Number convert_number(const Option& option, const Value& value) {
  const auto number = parse_number<Number>(value);
  // NaN fails both comparisons.
  const auto real = number ? static_cast<double>(*number) : NAN;
  if (number && real >= option.min_value && real <= option.max_value) return *number;
  reject_value(option, describe_range(option), value);
}

std::string convert_text(const Option& option, const Value& value) {
  auto text = format_value(value);
  if (text.contains('\0')) throw UsageError(option.name + ": the value contains a null character");
  if (text.empty() && !option.allows_empty) reject_value(option, "a non-empty value", value);
  if (option.choices.empty()) return text;
  text = to_lower(text);
  if (std::ranges::contains(option.choices, text)) return text;
  reject_value(option, fmt::format("one of {}", fmt::join(option.choices, ", ")), value);
}

}  // namespace

Option& Option::set_short_name(std::string spelling) {
  short_name = std::move(spelling);
  return *this;
}

Option& Option::set_placeholder(std::string text) {
  placeholder = std::move(text);
  return *this;
}

Option& Option::allow_negation() {
  negated_name = "--no" + name.substr(1);
  return *this;
}

Option& Option::allow_several_values() {
  is_variadic = true;
  return *this;
}

Option& Option::allow_rows() {
  accepts_rows = true;
  return *this;
}

Option& Option::require_value() {
  is_required = true;
  return *this;
}

Option& Option::reject_empty() {
  allows_empty = false;
  return *this;
}

Option& Option::set_range(double min, double max) {
  min_value = min;
  max_value = max;
  return *this;
}

Option& Option::set_choices(std::vector<std::string> values) {
  choices = std::move(values);
  return *this;
}

Option& Option::exclude_options(References others) {
  for (const Option& other : others) excluded_names.push_back(other.name);
  return *this;
}

Option& Option::require_any_of(References others) {
  for (const Option& other : others) prerequisite_names.push_back(other.name);
  return *this;
}

std::string Option::get_keyword() const {
  auto keyword = to_lower(name.substr(name.find_first_not_of('-')));
  std::ranges::replace(keyword, '-', '_');
  if (is_positional() && is_list && !keyword.ends_with('s')) keyword += 's';
  return keyword;
}

Value Option::convert_value(const Value& value) const {
  switch (type) {
    case ValueType::flag:
      if (!std::holds_alternative<bool>(value)) reject_value(*this, "true or false", value);
      return value;
    case ValueType::integer:
      return convert_number<std::uint64_t>(*this, value);
    case ValueType::number:
      return convert_number<double>(*this, value);
    case ValueType::path:
    case ValueType::text:
      return convert_text(*this, value);
  }
  std::unreachable();
}

}  // namespace vulnlore::registry
