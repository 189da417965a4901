#include "app/cli/description.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

namespace vulnlore::cli {
namespace {

using nlohmann::json;

json describe_option(const registry::Option& option) {
  constexpr std::array type_names = {"flag", "integer", "number", "path", "text"};
  return {{"name", option.name},
          {"keyword", option.get_keyword()},
          {"short_name", option.short_name},
          {"negated_name", option.negated_name},
          {"type", type_names.at(std::to_underlying(option.type))},
          {"placeholder", option.placeholder},
          {"choices", option.choices},
          {"is_list", option.is_list},
          {"is_required", option.is_required},
          {"accepts_rows", option.accepts_rows},
          {"default", option.default_text},
          {"help", option.help}};
}

json describe_command(const registry::Command& command) {
  json description = {{"name", command.name},
                      {"summary", command.summary},
                      {"example", command.example},
                      {"options", json::array()},
                      {"commands", json::array()}};
  if (command.bind_options) {
    registry::OptionSet option_set;
    const auto handler = command.bind_options(option_set);
    for (const auto& option : option_set.get_options())
      description["options"].push_back(describe_option(option));
  }
  for (const auto& subcommand : command.subcommands)
    description["commands"].push_back(describe_command(subcommand));
  return description;
}

}  // namespace

std::string describe_as_json(const registry::Command& command) {
  return describe_command(command).dump();
}

}  // namespace vulnlore::cli
