#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "source/syntax/node_category.hpp"

namespace vulnlore::syntax {

/// A C or C++ token before preprocessing.
struct CToken {
  std::string_view text;
  /// One of name (including keywords), number, string, symbol and comment.
  NodeCategory category = NodeCategory::symbol;
  /// True if only comments precede the token on its line.
  bool starts_line = false;
  bool follows_blank_line = false;
  bool in_directive = false;

  [[nodiscard]] bool is_word() const { return category == NodeCategory::name; }
};

/// Never fails: an unterminated quote ends at the end of its line, since `#if 0` blocks may contain
/// plain text.
std::vector<CToken> tokenize_c(std::string_view text);

bool is_c_keyword(std::string_view word);

}  // namespace vulnlore::syntax
