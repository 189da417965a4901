#pragma once

#include <string_view>

#include "analysis/ir/builder.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::ir {

/// The callee of the call that stands for a template's unescaped output.
constexpr std::string_view raw_output_name = "raw output";

/// Lowers the unescaped output expressions of a template, and the assignments and loops that feed
/// them. The variables that the template is rendered with become globals.
void lower_template(const syntax::ParsedFile& source, Builder& builder);

}  // namespace vulnlore::ir
