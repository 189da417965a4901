#include "app/cli/parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include "app/cli/description.hpp"
#include "app/commands/version.hpp"
#include "app/registry/usage_error.hpp"

namespace vulnlore::cli {
namespace {

using registry::Command;
using registry::Option;
using registry::ValueType;

/// Returns a malformed number as a string, which the registry then rejects.
registry::Value parse_value(ValueType type, const std::string& text) {
  std::uint64_t integer = 0;
  if (type == ValueType::integer && CLI::detail::lexical_cast(text, integer)) return integer;
  double number = 0;
  if (type == ValueType::number && CLI::detail::lexical_cast(text, number)) return number;
  return text;
}

CLI::Option* add_parser_option(CLI::App& app, const Option& option,
                               registry::Arguments& arguments) {
  auto names = option.name;
  if (!option.short_name.empty()) names += ',' + option.short_name;
  if (!option.negated_name.empty()) names += ",!" + option.negated_name;
  if (option.type == ValueType::flag) {
    const auto set_flag = [&arguments, keyword = option.get_keyword()](std::int64_t count) {
      arguments[keyword] = {count > 0};
    };
    return app.add_flag_function(names, set_flag, option.help)->take_last();
  }
  const auto add_value = [&arguments, keyword = option.get_keyword(),
                          type = option.type](const std::string& text) {
    arguments[keyword].push_back(parse_value(type, text));
  };
  if (!option.is_list) return app.add_option_function<std::string>(names, add_value, option.help);
  const auto add_values = [add_value](const std::vector<std::string>& texts) {
    std::ranges::for_each(texts, add_value);
  };
  return app.add_option_function<std::vector<std::string>>(names, add_values, option.help)
      ->allow_extra_args(option.is_variadic);
}

void add_parser_options(CLI::App& app, const Command& command, registry::Arguments& arguments) {
  registry::OptionSet option_set;
  const auto handler = command.bind_options(option_set);
  for (const auto& option : option_set.get_options()) {
    auto* added = add_parser_option(app, option, arguments);
    // The registry validates the arguments. The calls below only add constraints to the help text.
    added->type_name(option.choices.empty()
                         ? option.placeholder
                         : fmt::format("{{{}}}", fmt::join(option.choices, ",")));
    added->default_str(option.default_text)->required(option.is_required);
    for (const auto& name : option.excluded_names) added->excludes(name);
  }
}

void add_parser_command(CLI::App& app, const Command& command, ParsedCommandLine& parsed) {
  app.footer("Example:\n  " + command.example);
  for (const auto& subcommand : command.subcommands) {
    add_parser_command(*app.add_subcommand(subcommand.name, subcommand.summary), subcommand,
                       parsed);
  }
  if (!command.bind_options) {
    app.require_subcommand(1);
    return;
  }
  add_parser_options(app, command, parsed.arguments);
  app.callback([&] { parsed.command = &command; });
}

}  // namespace

ParsedCommandLine parse_command_line(const Command& root, std::vector<std::string> words) {
  ParsedCommandLine parsed;
  CLI::App app(root.summary, root.name);
  app.set_version_flag("--version", fmt::format("{} {}", root.name, commands::get_version()));
  const auto print_description = [&] { throw CLI::CallForVersion(describe_as_json(root), 0); };
  app.add_flag_callback("--describe", print_description)->group("");
  add_parser_command(app, root, parsed);
  app.require_subcommand(0, 1);
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    return {.text = text.str()};
  } catch (const CLI::ParseError& error) {
    throw registry::UsageError(error.what());
  }
  if (parsed.command == nullptr) return {.text = app.help(), .is_incomplete = true};
  return parsed;
}

}  // namespace vulnlore::cli
