#pragma once

#include <functional>
#include <string>

#include "app/commands/representations.hpp"
#include "app/commands/result.hpp"
#include "app/commands/source_options.hpp"
#include "source/codebase/coverage.hpp"
#include "source/codebase/source_reader.hpp"

namespace vulnlore::commands {

struct FunctionsOptions {
  SourceOptions source = {.selection = {.use_default_excludes = false}};
  /// If true, top-level and template units are also listed.
  bool all_kinds = false;
  RepresentationSelection representations;
};

/// The references are valid only during the callback.
struct ListedFunction {
  const std::string& path;
  const syntax::Language& language;
  const syntax::Function& function;
  RepresentationValues representations;
};

/// Calls `on_function` for each function, in path order.
Result<codebase::Coverage> list_functions(
    const FunctionsOptions& options, const std::function<void(const ListedFunction&)>& on_function);

}  // namespace vulnlore::commands
