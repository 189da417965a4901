#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

/// True if `detect_language` can return a language for `path`, given suitable contents.
bool may_be_source(std::string_view path);

/// The language of the file at `path`, or null. Templates are detected only for `Units::all`.
/// Calls `read_bytes` only if the name is ambiguous: no extension, `.inc`, `.module`, `.html`.
const Language* detect_language(std::string_view path,
                                const std::function<std::string()>& read_bytes, Units units);

}  // namespace vulnlore::syntax
