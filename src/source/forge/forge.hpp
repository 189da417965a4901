#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "source/codebase/codebase.hpp"

namespace vulnlore::forge {

/// URL templates for a repository's web pages. All URLs use https and contain no credentials.
struct Forge {
  /// The repository name, as "owner/name".
  std::string name;
  /// The URL prefix to which a commit hash is appended.
  std::string commit_url_prefix;
  /// The URL prefix to which a percent-encoded file path is appended.
  std::string file_url_prefix;
  /// A line range is formatted as `line_range_prefix` FIRST `line_range_separator` LAST.
  std::string_view line_range_prefix;
  std::string_view line_range_separator;

  [[nodiscard]] std::string make_lines_url(std::string_view path, std::uint32_t first,
                                           std::uint32_t last) const;
};

/// Derives the forge from the remote `origin`. File URLs refer to the commit of `codebase`.
std::optional<Forge> detect_forge(const codebase::Codebase& codebase);

/// Returns true if `blob` is the content of `path` in the commit of `codebase`, so that a forge
/// link shows it.
bool is_committed(const codebase::Codebase& codebase, const std::string& path,
                  const git::ObjectId& blob);

/// Percent-encodes `path` for use in a URI, preserving slashes.
std::string percent_encode_path(std::string_view path);

}  // namespace vulnlore::forge
