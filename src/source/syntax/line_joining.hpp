#pragma once

#include <string>

namespace vulnlore::syntax {

/// Replaces the newlines and comments inside Python brackets with spaces, preserving offsets. The
/// grammar parses a continuation line that is indented less than its statement as the end of the
/// block.
std::string join_bracketed_lines(std::string text);

}  // namespace vulnlore::syntax
