#pragma once

// Authorship and release information in license files and in the comments that start a source file.

#include <set>
#include <string>
#include <string_view>

namespace vulnlore::codebase {

using NameWords = std::set<std::string, std::less<>>;

/// Returns the comments that precede the first statement of the source file `text`.
std::string_view get_banner(std::string_view text);

/// Returns the lowercase words of `name`, without generic ones such as "inc" and "contributors".
NameWords get_name_words(std::string_view name);

/// Returns the name words of every copyright holder in `text`.
NameWords find_copyright_holders(std::string_view text);

bool mentions_license(std::string_view banner);

/// Tests for a release number such as "3.6.0". License versions have only two components.
bool has_release_version(std::string_view text);

}  // namespace vulnlore::codebase
