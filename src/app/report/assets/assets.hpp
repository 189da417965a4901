#pragma once

#include <string_view>

namespace vulnlore::report {

/// Embedded contents of the HTML, CSS and JavaScript files in this directory.
extern const std::string_view report_body;
extern const std::string_view report_style;
extern const std::string_view report_script;

}  // namespace vulnlore::report
