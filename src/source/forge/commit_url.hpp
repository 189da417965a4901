#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vulnlore::forge {

struct CommitReference {
  /// The repository URL, such as "https://github.com/owner/name".
  std::string repository;
  /// The lowercase commit hash, possibly abbreviated.
  std::string commit;

  auto operator<=>(const CommitReference&) const = default;
};

/// Whether `text` consists of 7 to 40 hexadecimal digits.
bool is_commit_hash(std::string_view text);

/// Returns nullopt unless `commit` starts with a commit hash and `repository` is non-empty.
std::optional<CommitReference> make_commit_reference(std::string_view repository,
                                                     std::string_view commit);

/// Parses the URL of a forge's commit page; nullopt for any other `url`.
std::optional<CommitReference> parse_commit_url(std::string_view url);

}  // namespace vulnlore::forge
