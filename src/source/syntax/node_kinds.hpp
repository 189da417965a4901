#pragma once

#include <string_view>
#include <vector>

#include "source/syntax/language.hpp"

namespace vulnlore::syntax {

/// The name of each value of `Node::kind` in the grammar of `language`; empty for keywords,
/// punctuation and hidden kinds.
std::vector<std::string_view> list_node_kinds(const Language& language);

}  // namespace vulnlore::syntax
