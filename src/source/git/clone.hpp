#pragma once

#include <filesystem>
#include <string>

namespace vulnlore::git {

/// Creates a bare clone in `directory` atomically. Rejects redirects to another host and sends no
/// credentials.
void clone_repository(const std::string& url, const std::filesystem::path& directory);

/// Fetches `commit`, which may be unreachable from any branch, into `directory`. Does nothing
/// unless clone_repository() created the clone.
void fetch_commit(const std::string& url, const std::filesystem::path& directory,
                  const std::string& commit);

}  // namespace vulnlore::git
