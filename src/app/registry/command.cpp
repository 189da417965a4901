#include "app/registry/command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/registry/declarations.hpp"
#include "app/registry/usage_error.hpp"
#include "base/parallel.hpp"

namespace vulnlore::registry {
namespace {

class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t thread_count) { set_thread_count(thread_count); }
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit() { set_thread_count(0); }
};

Command make_root_command() {
  Command root{"vulnlore",
               "Learns from past vulnerabilities and tells a reviewer what to read first.",
               "vulnlore scan ."};
  add_scan_commands(root);
  add_flow_commands(root);
  add_backtest_command(root);
  add_functions_command(root);
  add_corpus_commands(root);
  add_train_command(root);
  add_evaluate_command(root);
  add_advisory_commands(root);
  add_locate_commands(root);
  add_tagger_commands(root);
  add_study_command(root);
  return root;
}

}  // namespace

const Command* Command::find_subcommand(std::string_view subcommand_name) const {
  const auto found = std::ranges::find(subcommands, subcommand_name, &Command::name);
  return found != subcommands.end() ? &*found : nullptr;
}

const Command& get_root_command() {
  static const auto root = make_root_command();
  return root;
}

const Command& get_command(std::span<const std::string> path) {
  const auto* command = &get_root_command();
  for (const auto& name : path) {
    command = command->find_subcommand(name);
    if (command == nullptr) throw UsageError(fmt::format("unknown command '{}'", name));
  }
  return *command;
}

commands::Status run_command(const Command& command, const Arguments& arguments,
                             const Extensions& extensions) {
  if (!command.bind_options) throw UsageError(command.name + " requires a subcommand");
  OptionSet option_set;
  const auto handler = command.bind_options(option_set);
  option_set.assign_arguments(arguments);
  Invocation invocation{option_set.get_output(), extensions};
  invocation.output.row_sink = extensions.row_sink;
  const ThreadLimit thread_limit(option_set.get_thread_count());
  return handler(invocation);
}

}  // namespace vulnlore::registry
