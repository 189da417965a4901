#include <cli/run.hpp>
#include <commands/functions.hpp>
#include <iostream>
#include <string_view>

namespace {

/// Uses the typed interface.
vulnlore::commands::Status print_function_names(const char* path) {
  const auto result = vulnlore::commands::list_functions(
      {.source = {.path = path}},
      [](const auto& listed) { std::cout << listed.function.name << '\n'; });
  for (const auto& diagnostic : result.diagnostics) std::cerr << diagnostic.format_line() << '\n';
  return result.status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc == 3 && std::string_view(argv[1]) == "names")
      return static_cast<int>(print_function_names(argv[2]));
    return static_cast<int>(vulnlore::cli::run({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::cerr << "consumer: " << error.what() << '\n';
    return 2;
  }
}
