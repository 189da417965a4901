#pragma once

#include <string_view>

namespace vulnlore::forge {

/// The components of a URL, as views into its text. Absent components are empty.
struct UrlParts {
  std::string_view scheme;
  std::string_view user;
  /// The host name, including any port.
  std::string_view host;
  /// The path, without its leading separator.
  std::string_view path;
  std::string_view query;
};

/// Splits `scheme://user@host/path?query#fragment`, git's `user@host:path`, or `host/path`.
UrlParts split_url(std::string_view url);

/// Removes trailing slashes and ".git" from a repository's URL or `name`.
std::string_view strip_repository_suffixes(std::string_view name);

}  // namespace vulnlore::forge
