#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace vulnlore {

/// Reads `file`, or standard input for "-". Throws if it is larger than `max_bytes`.
std::string read_file(const std::filesystem::path& file, std::size_t max_bytes);

/// Replaces `file` atomically: after a crash it has either the old or the new content.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Returns `$XDG_CACHE_HOME/vulnlore/<subdirectory>`, created with owner-only permissions.
std::filesystem::path get_cache_directory(std::string_view subdirectory);

std::filesystem::path get_executable_directory();

/// Returns the path of the installed data file `name`, under share/vulnlore.
std::filesystem::path get_bundled_path(std::string_view name);

std::string get_errno_message();

}  // namespace vulnlore
