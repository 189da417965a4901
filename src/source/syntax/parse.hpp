#pragma once

#include <span>
#include <string>

#include "base/hunk.hpp"
#include "source/syntax/decoding.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

/// Finds the `units` in `text`, a result of `decode_source`. Throws FileSkipped if a nesting limit
/// is exceeded.
ParsedFile parse_source(std::string text, const Language& language, Units units = Units::functions);

struct ParsedChange {
  ParsedFile before;
  ParsedFile after;
};

/// Like `parse_source` on both versions, but omits the units whose text is identical in both, and
/// may omit their nodes. `hunks` is the line diff from `before` to `after`.
ParsedChange parse_change(std::string before, std::string after, const Language& language,
                          std::span<const Hunk> hunks, Units units = Units::functions);

}  // namespace vulnlore::syntax
