#include "app/cli/completion.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <string_view>

#include "base/atomic_output.hpp"
#include "base/text.hpp"

namespace vulnlore::cli {
namespace {

using registry::Command;

// Each script queries the executable, so it cannot become outdated. If there is no candidate, the
// shell completes a file name.
const std::map<std::string, std::string> scripts = {
    {"bash", R"script(_vulnlore() {
  mapfile -t COMPREPLY < <(vulnlore completion bash --line "${COMP_WORDS[*]:0:COMP_CWORD+1}")
}
complete -o default -F _vulnlore vulnlore
)script"},
    {"zsh", R"script(_vulnlore() {
  local -a found
  found=(${(f)"$(vulnlore completion zsh --line "${words[1,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _vulnlore vulnlore
)script"},
    {"fish", R"script(function __vulnlore_words
  vulnlore completion fish --line (commandline --current-process --cut-at-cursor | string collect)
end
complete --command vulnlore --arguments '(__vulnlore_words)'
)script"},
};

struct CompletionOptions {
  std::string shell;
  std::string line;
};

/// Returns the choices, flags or subcommands that may replace `word`, which follows
/// `previous_word`.
std::vector<std::string> list_candidates(const Command& command, std::string_view previous_word,
                                         std::string_view word) {
  registry::OptionSet option_set;
  const auto handler = command.bind_options ? command.bind_options(option_set) : nullptr;
  std::vector<std::string> flags = {"--help"};
  if (&command == &get_cli_root_command()) flags.emplace_back("--version");
  for (const auto& option : option_set.get_options()) {
    if (option.is_positional()) continue;
    const bool is_previous = previous_word == option.name ||
                             (!previous_word.empty() && previous_word == option.short_name);
    if (is_previous && option.type != registry::ValueType::flag) return option.choices;
    flags.push_back(option.name);
    if (!option.negated_name.empty()) flags.push_back(option.negated_name);
  }
  if (word.starts_with('-')) return flags;
  return command.subcommands | std::views::transform(&Command::name) |
         std::ranges::to<std::vector>();
}

std::string complete_line(std::string_view line) {
  const auto words = split_text(line, ' ');
  const auto* command = &get_cli_root_command();
  std::string_view previous_word;
  for (const auto word : std::span(words).first(words.size() - 1) | std::views::drop(1)) {
    if (!word.empty()) previous_word = word;
    if (const auto* subcommand = command->find_subcommand(word)) command = subcommand;
  }
  std::string text;
  for (const auto& candidate : list_candidates(*command, previous_word, words.back())) {
    if (candidate.starts_with(words.back())) text += candidate + '\n';
  }
  return text;
}

void declare_completion_options(registry::OptionSet& set, CompletionOptions& options) {
  set.add_option("SHELL", options.shell, "").set_choices({"bash", "zsh", "fish"}).require_value();
  set.add_option("--line", options.line, "Print the completions of this command line instead")
      .set_placeholder("TEXT");
}

commands::Status handle_completion(const CompletionOptions& options,
                                   const registry::Invocation& /*invocation*/) {
  AtomicOutput output;
  output.write(options.line.empty() ? scripts.at(options.shell) : complete_line(options.line));
  output.commit();
  return commands::Status::success;
}

}  // namespace

const Command& get_cli_root_command() {
  static const auto root = [] {
    auto command = registry::get_root_command();
    command.add_command({"completion", "Print a shell completion script for commands and flags",
                         "source <(vulnlore completion bash)"},
                        declare_completion_options, handle_completion);
    return command;
  }();
  return root;
}

}  // namespace vulnlore::cli
