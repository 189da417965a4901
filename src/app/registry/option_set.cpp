#include "app/registry/option_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <concepts>
#include <system_error>

#include "app/registry/usage_error.hpp"
#include "base/atomic_output.hpp"
#include "source/syntax/language.hpp"

namespace vulnlore::registry {
namespace {

namespace fs = std::filesystem;
using std::string;

template <class T>
constexpr bool is_vector = false;
template <class T>
constexpr bool is_vector<std::vector<T>> = true;

template <class T>
constexpr ValueType get_value_type() {
  if constexpr (std::same_as<T, bool>) {
    return ValueType::flag;
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::integral<T> ? ValueType::integer : ValueType::number;
  } else if constexpr (std::same_as<T, fs::path>) {
    return ValueType::path;
  } else if constexpr (std::same_as<T, string>) {
    return ValueType::text;
  } else {
    return get_value_type<typename T::value_type>();
  }
}

template <class T>
void store_value(const string& option_name, const Value& value, T& target) {
  if constexpr (std::same_as<T, fs::path>) {
    target = std::get<string>(value);
  } else if constexpr (std::same_as<T, int>) {
    const auto number = std::get<std::uint64_t>(value);
    if (!std::in_range<int>(number))
      throw UsageError(fmt::format("{}: {} exceeds the maximum of 2^31 - 1", option_name, number));
    target = static_cast<int>(number);
  } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, string>) {
    target = std::get<T>(value);
  } else if constexpr (is_vector<T>) {
    store_value(option_name, value, target.emplace_back());
  } else {
    store_value(option_name, value, target.emplace());
  }
}

struct GivenOption {
  const Option* option;
  std::vector<Value> values;
};

/// Keyed by option name. Excludes options without values and plain flags that are false.
using GivenOptions = std::map<string, GivenOption>;

GivenOptions convert_arguments(const std::deque<Option>& options, const Arguments& arguments) {
  GivenOptions given;
  for (const auto& [keyword, values] : arguments) {
    const auto option = std::ranges::find(options, keyword, &Option::get_keyword);
    if (option == options.end()) throw UsageError(fmt::format("unknown option '{}'", keyword));
    if (values.size() > 1 && !option->is_list)
      throw UsageError(fmt::format("{}: expected 1 value, got {}", option->name, values.size()));
    GivenOption converted{&*option, {}};
    for (const auto& value : values) converted.values.push_back(option->convert_value(value));
    if (values.empty() || (converted.values[0] == Value(false) && option->negated_name.empty()))
      continue;
    given.emplace(option->name, std::move(converted));
  }
  return given;
}

void check_combination(const Option& option, const GivenOptions& given) {
  const auto is_given = [&](const string& name) { return given.contains(name); };
  if (!is_given(option.name)) {
    if (option.is_required) throw UsageError(option.name + " is required");
    return;
  }
  for (const auto& name : option.excluded_names) {
    if (is_given(name)) throw UsageError(fmt::format("{} excludes {}", name, option.name));
  }
  const auto& prerequisites = option.prerequisite_names;
  if (!prerequisites.empty() && std::ranges::none_of(prerequisites, is_given))
    throw UsageError(fmt::format("{} requires {}", option.name, fmt::join(prerequisites, " or ")));
}

/// Checks --output against the input paths centrally, so that no command can omit an input path.
void check_output_path(const GivenOptions& given) {
  const auto output = given.find("--output");
  if (output == given.end()) return;
  const fs::path file = std::get<string>(output->second.values[0]);
  std::error_code ignored_error;
  if (file == "-" || !fs::is_regular_file(file, ignored_error)) return;
  if (syntax::find_language_by_path(file.string()) != nullptr)
    throw Error(file, "the output would replace source code");
  for (const auto& [name, input] : given) {
    if (name == output->first || input.option->type != ValueType::path) continue;
    for (const auto& path : input.values) check_output_is_not_input(std::get<string>(path), file);
  }
}

}  // namespace

template <class T>
Option& OptionSet::add_option(string name, T& target, string help) {
  auto& option = options_.emplace_back(std::move(name), get_value_type<T>(), std::move(help));
  option.assign = [&option, &target](const Value& value) {
    store_value(option.name, value, target);
  };
  option.is_list = is_vector<T>;
  option.is_variadic = option.is_list && option.is_positional();
  if (option.type == ValueType::integer) option.min_value = 0;
  if constexpr ((std::is_arithmetic_v<T> && !std::same_as<T, bool>) || std::same_as<T, string>) {
    if (target != T{}) option.default_text = fmt::to_string(target);
  }
  return option;
}

template Option& OptionSet::add_option(string, bool&, string);
template Option& OptionSet::add_option(string, int&, string);
template Option& OptionSet::add_option(string, std::size_t&, string);
template Option& OptionSet::add_option(string, double&, string);
template Option& OptionSet::add_option(string, string&, string);
template Option& OptionSet::add_option(string, fs::path&, string);
template Option& OptionSet::add_option(string, std::optional<std::size_t>&, string);
template Option& OptionSet::add_option(string, std::optional<double>&, string);
template Option& OptionSet::add_option(string, std::vector<string>&, string);
template Option& OptionSet::add_option(string, std::vector<fs::path>&, string);

void OptionSet::add_format(const std::vector<report::Format>& extra_formats,
                           report::Format default_format) {
  using enum report::Format;
  std::map<string, report::Format> choices;
  for (const auto format : {table, json, jsonl, csv}) choices[get_format_name(format)] = format;
  for (const auto format : extra_formats) choices[get_format_name(format)] = format;
  output_.format = default_format;
  add_choice("--format", output_.format, choices, "The output format");
}

void OptionSet::add_output(const std::vector<report::Format>& extra_formats,
                           report::Format default_format) {
  add_format(extra_formats, default_format);
  add_output_path(output_.file, "Write to this file instead of standard output")
      .set_placeholder("FILE");
}

Option& OptionSet::add_output_path(fs::path& target, string help) {
  return add_option("--output", target, std::move(help)).set_short_name("-o");
}

void OptionSet::add_common_options(std::uint64_t* seed) {
  add_option("--threads", thread_count_, "The number of threads (default: all cores)")
      .set_range(1, 4096)
      .set_placeholder("N");
  add_option("--seed", seed != nullptr ? *seed : unused_seed_, "The random seed")
      .set_placeholder("N");
}

void OptionSet::assign_arguments(const Arguments& arguments) {
  const auto given = convert_arguments(options_, arguments);
  for (const auto& option : options_) check_combination(option, given);
  check_output_path(given);
  for (const auto& [name, argument] : given) {
    for (const auto& value : argument.values) argument.option->assign(value);
  }
}

}  // namespace vulnlore::registry
