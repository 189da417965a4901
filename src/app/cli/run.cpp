#include "app/cli/run.hpp"

#include <fmt/format.h>

#include <exception>
#include <new>
#include <utility>

#include "app/cli/completion.hpp"
#include "app/cli/console.hpp"
#include "app/cli/parser.hpp"
#include "base/atomic_output.hpp"
#include "base/logging.hpp"

namespace vulnlore::cli {

using commands::Status;

Status run(std::vector<std::string> arguments) {
  const Console console;
  const auto parsed = parse_command_line(get_cli_root_command(), std::move(arguments));
  if (parsed.command != nullptr) return run_command(*parsed.command, parsed.arguments);
  if (parsed.is_incomplete) {
    fmt::print(stderr, "{}", parsed.text);
    return Status::error;
  }
  AtomicOutput output;
  output.write(parsed.text);
  output.commit();
  return Status::success;
}

int run_program(std::vector<std::string> arguments) {
  const Console console;
  try {
    return std::to_underlying(run(std::move(arguments)));
  } catch (const UsageError& error) {
    log_info(fmt::format("error: {} (see --help)", error.what()));
  } catch (const std::bad_alloc&) {
    log_info("error: out of memory");
  } catch (const std::exception& error) {
    log_info(fmt::format("error: {}", error.what()));
  }
  return std::to_underlying(Status::error);
}

}  // namespace vulnlore::cli

int vulnlore_main(int argc, char** argv) {
  return vulnlore::cli::run_program({argv + 1, argv + argc});
}
