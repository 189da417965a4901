#pragma once

#include "advisory/extract/document.hpp"

namespace vulnlore::extract {

/// Whether `document` is clearly not English. The grammar would miss the word for "before" in such
/// text and report the fixed version as affected.
bool is_non_english(const Document& document);

}  // namespace vulnlore::extract
