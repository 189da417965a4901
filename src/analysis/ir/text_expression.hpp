#pragma once

// Lowers code that has no syntax tree: template expressions, Rust macro arguments, and types.

#include <functional>
#include <string_view>
#include <vector>

#include "analysis/ir/builder.hpp"

namespace vulnlore::ir {

using NameLookup = std::function<ValueId(std::string_view name)>;

/// Lowers the comma-separated expressions of `text`. Recognizes names, strings, members, calls,
/// subscripts, `key = value` and template filters; other operators concatenate their operands.
std::vector<ValueId> lower_text_expressions(Builder& builder, std::string_view text,
                                            const NameLookup& read_variable);

/// Lowers a type such as `*http.Request` or `Arc<Mutex<Db>>`, without its pointers and modifiers.
/// Returns 0 for an inferred or structural type.
ValueId lower_type_text(Builder& builder, std::string_view text);

}  // namespace vulnlore::ir
