#pragma once

#include <string>
#include <vector>

#include "app/registry/command.hpp"

namespace vulnlore::cli {

struct ParsedCommandLine {
  /// Null if the only action is to print `text`, as with --help and --version.
  const registry::Command* command = nullptr;
  registry::Arguments arguments;
  std::string text;
  /// True if no command was given; `text` then contains the usage message.
  bool is_incomplete = false;
};

/// Parses `words` into a subcommand of `root` and its arguments. Throws `UsageError`.
ParsedCommandLine parse_command_line(const registry::Command& root, std::vector<std::string> words);

}  // namespace vulnlore::cli
