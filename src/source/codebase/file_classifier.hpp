#pragma once

// Separates first-party code from test, vendored and generated code. An ambiguous name never
// excludes a file without evidence from its content, its neighbors or its history.

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "source/codebase/evidence_source.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::codebase {

/// Returns the kind of each source file in `paths`. The first `subpath_size` bytes of every path
/// are the directory or file that the user selected, whose name is not matched.
std::vector<syntax::PathKind> classify_files(const EvidenceSource& source,
                                             std::span<const std::string_view> paths,
                                             std::size_t subpath_size);

}  // namespace vulnlore::codebase
