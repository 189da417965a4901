#pragma once

#include <filesystem>

#include "app/commands/result.hpp"
#include "app/commands/source_options.hpp"
#include "scan/unpatched/unpatched.hpp"

namespace vulnlore::commands {

struct UnpatchedOptions {
  SourceOptions source;
  std::filesystem::path corpus;
  /// If set, a missing fix gives `Status::findings`.
  bool fail_on_match = false;
  bool no_cache = false;
};

/// Implements `scan --unpatched`: lists the functions that are missing a fix of the corpus.
Result<unpatched::UnpatchedSearch> scan_unpatched(const UnpatchedOptions& options);

}  // namespace vulnlore::commands
