#pragma once

#include <compare>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "corpus/store/records.hpp"
#include "source/forge/origin.hpp"

namespace vulnlore::mining {

struct ListedFix {
  /// Empty if the row specifies no repository.
  std::optional<forge::RepositoryOrigin> origin;
  /// Lowercase commit hash, possibly abbreviated.
  std::string commit;
  store::FixMetadata metadata;
  /// The row's position as "file:line", used in error messages.
  std::string location;
};

/// Converts a JSON or Python list or set literal, such as `["CWE-20", "CWE-79"]`, to
/// "CWE-20;CWE-79".
std::string normalize_list_literal(std::string value);

/// Returns the error for a `cell` that is neither a commit hash nor a commit URL.
Error make_invalid_commit_error(const std::string& cell);

/// Reads CSV, JSON Lines, or one commit URL per line. Calls `on_bad_row` for each invalid row.
std::vector<ListedFix> read_fix_list(const std::filesystem::path& file,
                                     const std::function<void(const Error&)>& on_bad_row);

}  // namespace vulnlore::mining
