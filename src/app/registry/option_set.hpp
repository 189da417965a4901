#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/registry/option.hpp"
#include "app/report/output_options.hpp"

namespace vulnlore::registry {

/// The options of one invocation, each bound to a variable that must outlive the set.
class OptionSet {
 public:
  OptionSet() = default;
  OptionSet(const OptionSet&) = delete;
  OptionSet& operator=(const OptionSet&) = delete;

  /// `name` is "--flag" or "ARGUMENT". The type of `target` determines the value type, and its
  /// current value is the default. option_set.cpp instantiates the supported types.
  template <class T>
  Option& add_option(std::string name, T& target, std::string help);

  template <class Enum>
  Option& add_choice(std::string name, Enum& target, const std::map<std::string, Enum>& choices,
                     std::string help) {
    auto& option = options_.emplace_back(std::move(name), ValueType::text, std::move(help));
    option.assign = [&target, choices](const Value& value) {
      target = choices.at(std::get<std::string>(value));
    };
    for (const auto& [spelling, enumerator] : choices) {
      option.choices.push_back(spelling);
      if (enumerator == target) option.default_text = spelling;
    }
    return option;
  }

  /// Adds --format with table, json, jsonl, csv and `extra_formats`.
  void add_format(const std::vector<report::Format>& extra_formats = {},
                  report::Format default_format = report::Format::table);
  /// Adds --format, and -o for the file that receives the rendered result.
  void add_output(const std::vector<report::Format>& extra_formats = {},
                  report::Format default_format = report::Format::table);
  /// Adds -o for a command-specific output path, such as the corpus to write.
  Option& add_output_path(std::filesystem::path& target, std::string help);
  /// Adds --threads and --seed. `seed` is null if the command uses no random numbers.
  void add_common_options(std::uint64_t* seed);

  /// Validates `arguments` against the declarations and stores them in the bound variables.
  void assign_arguments(const Arguments& arguments);

  [[nodiscard]] const std::deque<Option>& get_options() const { return options_; }
  [[nodiscard]] const report::OutputOptions& get_output() const { return output_; }
  /// Returns 0 for all cores.
  [[nodiscard]] std::size_t get_thread_count() const { return thread_count_; }

 private:
  /// A deque keeps the returned references valid.
  std::deque<Option> options_;
  report::OutputOptions output_;
  std::size_t thread_count_ = 0;
  std::uint64_t unused_seed_ = 0;
};

}  // namespace vulnlore::registry
