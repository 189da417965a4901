#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "source/forge/commit_url.hpp"

namespace vulnlore::forge {

/// The remote or local location of a repository.
struct RepositoryOrigin {
  /// `owner/name`, or the directory of a local repository.
  std::string name;
  /// Empty for a local repository; may include a port.
  std::string host;
  /// Local directory to try first, since `a/b` may also be a relative path.
  std::filesystem::path directory;

  /// Returns an https URL, regardless of the scheme in the input.
  [[nodiscard]] std::string get_url() const { return "https://" + host + '/' + name; }
};

/// Parses `owner/name`, a URL or a path. Resolves a relative path against `base`, then against the
/// current directory.
RepositoryOrigin parse_origin(std::string_view text, const std::filesystem::path& base);

/// Returns nullopt unless `text` is a repository URL.
std::optional<RepositoryOrigin> parse_repository_url(std::string_view text);

struct CommitLink {
  RepositoryOrigin origin;
  std::string commit;
};

/// Parses the URL of a commit page on a forge.
std::optional<CommitLink> parse_commit_link(std::string_view url);

}  // namespace vulnlore::forge
