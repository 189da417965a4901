#pragma once

#include <filesystem>

#include "source/git/repository.hpp"

namespace vulnlore::git {

/// Returns `core.excludesFile`, or git's default in the XDG configuration directory. The file may
/// not exist.
std::filesystem::path get_global_ignore_path(const Repository& repository);

}  // namespace vulnlore::git
