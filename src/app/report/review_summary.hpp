#pragma once

// Text summaries of a review.

#include <string>
#include <string_view>
#include <vector>

#include "scan/pipeline/review.hpp"

namespace vulnlore::report {

/// Escapes and delimits repository text for one output format.
using QuoteFunction = std::string (*)(std::string_view);

std::string add_single_quotes(std::string_view text);

/// Truncates `text` to `max_bytes` at a character boundary and appends an ellipsis.
std::string truncate_text(std::string_view text, std::size_t max_bytes);

std::string describe_reverted_fix(const branch::RevertedFix& reverted_fix,
                                  QuoteFunction quote_text);

/// Returns the warnings for a branch: reverted fixes, newly excluded files and changed settings.
std::vector<std::string> format_callouts(const pipeline::Review& review, QuoteFunction quote_text);

/// Returns the branch size and mark coverage as plain text without markup.
std::vector<std::string> format_progress_lines(const pipeline::Review& review);

}  // namespace vulnlore::report
