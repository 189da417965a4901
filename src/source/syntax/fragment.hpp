#pragma once

#include <optional>
#include <string_view>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

/// Parses the text of one function extracted from its file; it becomes `functions[0]` of the
/// result. Returns nullopt if `text` contains no function or exceeds the limits of `parse_source`.
std::optional<ParsedFile> parse_fragment(std::string_view text, const Language& language);

}  // namespace vulnlore::syntax
