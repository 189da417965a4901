#pragma once

// The command registry: the single declaration of every command and option. The command line,
// Python's signatures and the manual pages are derived from the registry.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <map>
#include <string_view>
#include "app/commands/result.hpp"
#include "app/registry/option_set.hpp"
#include "base/task_executor.hpp"

namespace vulnlore::commands {
class MatrixSink;
}
namespace vulnlore::study {
struct ExternalLearner;
}

namespace vulnlore::registry {

/// Objects that an embedding interface supplies in addition to the arguments.
struct Extensions {
  /// Receives the rows that would otherwise go to standard output.
  report::RowSink* row_sink = nullptr;
  /// Receives the representation of `corpus export` as a matrix.
  commands::MatrixSink* matrix_sink = nullptr;
  /// Runs the tasks of `mine` and `study` on other machines.
  TaskExecutor executor;
  const std::map<std::string, study::ExternalLearner>* external_learners = nullptr;
};

/// The context passed to a command handler in addition to the command's options.
struct Invocation {
  report::OutputOptions output;
  const Extensions& extensions;
};

/// Calls the command with the bound options and renders its result.
using Handler = std::function<commands::Status(const Invocation&)>;

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  /// Declares the options, bound to new default values. Empty for a group of subcommands.
  std::function<Handler(OptionSet&)> bind_options;
  std::vector<Command> subcommands;

  /// Adds a subcommand that calls `handler(options, invocation)`. Also declares --threads, and
  /// --seed if `Options::seed` exists.
  template <class Options>
  void add_command(Command command, void (*declare_options)(OptionSet&, Options&), auto handler) {
    command.bind_options = [=](OptionSet& option_set) -> Handler {
      const auto options = std::make_shared<Options>();
      declare_options(option_set, *options);
      std::uint64_t* seed = nullptr;
      if constexpr (requires { options->seed; }) seed = &options->seed;
      option_set.add_common_options(seed);
      return [=](const Invocation& invocation) { return handler(*options, invocation); };
    };
    subcommands.push_back(std::move(command));
  }

  /// Returns the direct subcommand named `subcommand_name`, or null.
  [[nodiscard]] const Command* find_subcommand(std::string_view subcommand_name) const;
};

/// Returns the root of the command tree, which represents the program.
const Command& get_root_command();

/// Returns the command at `path`, such as {"corpus", "export"}. Throws `UsageError` if none exists.
const Command& get_command(std::span<const std::string> path);

/// Validates `arguments`, runs `command` and renders its result. Throws instead of returning
/// exit status 2.
commands::Status run_command(const Command& command, const Arguments& arguments,
                             const Extensions& extensions = {});

}  // namespace vulnlore::registry
