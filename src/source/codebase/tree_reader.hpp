#pragma once

#include "source/codebase/source_reader.hpp"
#include "source/syntax/syntax_tree.hpp"

namespace vulnlore::codebase {

/// Like `read_source`, and fills `tree` from the same parse.
std::optional<syntax::ParsedFile> read_source_with_tree(const Codebase& codebase,
                                                        const SourceFile& file, std::string bytes,
                                                        ReadResult& read_result,
                                                        syntax::SyntaxTree& tree);

}  // namespace vulnlore::codebase
