#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace vulnlore::registry {

/// One argument value. A path is a string of bytes.
using Value = std::variant<bool, std::uint64_t, double, std::string>;

/// The values of each given option, by `Option::get_keyword`.
using Arguments = std::map<std::string, std::vector<Value>>;

enum class ValueType { flag, integer, number, path, text };

/// The declaration of one flag or positional argument, independent of the calling interface.
struct Option {
  /// "--top", or "FILE" for a positional argument.
  std::string name;
  ValueType type = ValueType::text;
  std::string help;
  /// Stores one result of `convert_value` in the bound variable; a list option appends the value.
  std::function<void(const Value&)> assign;
  std::string default_text;
  bool is_list = false;

  std::string short_name;
  /// The flag name that sets the option to false, if the default may be true.
  std::string negated_name;
  /// The value's name in help texts, such as "FILE".
  std::string placeholder;
  /// True if one occurrence on the command line accepts multiple values.
  bool is_variadic = false;
  /// True if the Python API accepts in-memory rows instead of a path.
  bool accepts_rows = false;

  bool is_required = false;
  bool allows_empty = true;
  double min_value = -std::numeric_limits<double>::infinity();
  double max_value = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices;
  std::vector<std::string> excluded_names;
  /// If not empty, at least one of the named options must also be given.
  std::vector<std::string> prerequisite_names;

  using References = std::initializer_list<std::reference_wrapper<const Option>>;

  Option& set_short_name(std::string spelling);
  Option& set_placeholder(std::string text);
  Option& allow_negation();
  Option& allow_several_values();
  Option& allow_rows();
  Option& require_value();
  /// Rejects an empty value, so that an unset shell variable cannot disable the option.
  Option& reject_empty();
  Option& set_range(double min, double max = std::numeric_limits<double>::infinity());
  Option& set_choices(std::vector<std::string> values);
  Option& exclude_options(References others);
  Option& require_any_of(References others);

  [[nodiscard]] bool is_positional() const { return !name.starts_with('-'); }
  /// Returns the name as an identifier: "no_cache" for --no-cache, "files" for a list FILE.
  [[nodiscard]] std::string get_keyword() const;
  /// Converts `value` to the alternative for `type`, and a choice to its declared spelling.
  /// Throws `UsageError` if the conversion fails or `value` is out of range.
  [[nodiscard]] Value convert_value(const Value& value) const;
};

}  // namespace vulnlore::registry
