#pragma once

// A lexical pass over a template, which finds its output expressions and their escaping.

#include <cstdint>
#include <string_view>
#include <vector>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

struct TemplateSyntax {
  enum class Role : std::uint8_t { escaped_output, raw_output, statement, comment, literal };

  struct Delimiters {
    std::string_view open;
    /// The closing delimiter; empty for an implicit expression such as Razor's `@Model.Name`.
    std::string_view close;
    Role role;
  };

  /// In priority order: the lexer uses the first entry whose `open` matches.
  std::vector<Delimiters> delimiters;
  /// Space-separated names that turn escaping off in an output expression: `safe`, `raw`.
  std::string_view raw_markers;
  /// Space-separated names that escape an otherwise raw output expression.
  std::string_view escape_markers;
  /// The start of a tag that escapes the expressions in its attributes: `<c:out`.
  std::string_view escaping_tag;
};

/// Appends the tokens of the `markup` bytes to `source.nodes`. Each output expression is a node of
/// category `escaped_output` or `raw_output` with its tokens as children; other text is one string
/// token per line.
void tokenize_template(ParsedFile& source, Range markup, const TemplateSyntax& syntax);

}  // namespace vulnlore::syntax
