#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "scan/pipeline/review.hpp"

namespace vulnlore::report {

/// Renders a pull request comment within GitHub's length limit.
std::string render_markdown_comment(const pipeline::Review& review,
                                    std::span<const std::string> notes);

/// Renders SARIF 2.1.0 within the limits of GitHub code scanning. Logs a warning if results are
/// truncated.
std::string render_sarif_log(const pipeline::Review& review);

/// Renders one page with all functions in scope and the source of the listed functions. `budget` is
/// the initial slider value.
std::string render_html_report(const pipeline::Review& review, std::span<const std::string> notes,
                               std::optional<std::size_t> budget);

}  // namespace vulnlore::report
