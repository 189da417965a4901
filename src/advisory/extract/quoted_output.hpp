#pragma once

#include "advisory/extract/document.hpp"

namespace vulnlore::extract {

/// Removes the words of log lines and stack traces, and of the commit message that forms the body
/// of a Linux kernel advisory. Their names and numbers describe a test machine, not the product.
void remove_quoted_output(Document& document);

}  // namespace vulnlore::extract
