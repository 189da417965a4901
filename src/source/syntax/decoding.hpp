#pragma once

#include <string>
#include <string_view>

#include "source/syntax/language.hpp"

namespace vulnlore::syntax {

/// Decodes a file's `bytes` to UTF-8; for a notebook, to its code. Throws FileSkipped if the file
/// is too large, binary or minified.
std::string decode_source(std::string bytes, const Language& language);

}  // namespace vulnlore::syntax
