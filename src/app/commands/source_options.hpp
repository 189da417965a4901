#pragma once

#include <filesystem>
#include <string>

#include "source/codebase/codebase.hpp"

namespace vulnlore::commands {

/// Selects the code that a command reads.
struct SourceOptions {
  std::filesystem::path path = ".";
  /// The git revision to read; empty selects the work tree.
  std::string revision;
  codebase::FileSelection selection;
  /// If true, lists all excluded, skipped or partly parsed files instead of a truncated list.
  bool list_skipped = false;

  [[nodiscard]] codebase::Codebase open_codebase() const {
    return codebase::Codebase::open(path, revision, selection);
  }
};

}  // namespace vulnlore::commands
