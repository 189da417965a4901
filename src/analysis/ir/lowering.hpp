#pragma once

#include "analysis/ir/file_ir.hpp"
#include "source/syntax/syntax_tree.hpp"

namespace vulnlore::ir {

/// Nodes nested more deeply are omitted, which bounds the stack size.
constexpr int max_lowering_depth = 250;
/// Limit on `FileIr::values`; later code is omitted, which bounds the time on generated files.
constexpr std::size_t max_value_count = 500'000;

/// Translates `tree`, the syntax tree of `source`, and the markup of `source` to IR.
FileIr lower_file(const syntax::ParsedFile& source, const syntax::SyntaxTree& tree);

}  // namespace vulnlore::ir
