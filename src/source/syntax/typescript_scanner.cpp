// The external scanner of the TypeScript grammar, which the upstream source package omits. Its
// first tokens are those of JavaScript, whose scanner handles templates and JSX; semicolons and
// question marks differ because of types.

#include <tree_sitter/parser.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.hpp"

extern "C" bool tree_sitter_javascript_external_scanner_scan(void*, TSLexer*, const bool*);

namespace vulnlore::syntax {
namespace {

enum ExternalToken {
  implied_semicolon = 0,
  ternary_mark = 2,
  logical_or = 4,
  signature_semicolon = 8,
  recovering = 9,
};

bool is_any_of(std::int32_t character, std::string_view characters) {
  return character > 0 && character < 128 && characters.contains(static_cast<char>(character));
}

bool consume_character(TSLexer& lexer, char expected) {
  if (lexer.lookahead != expected) return false;
  lexer.advance(&lexer, false);
  return true;
}

/// Returns true if a newline was skipped.
bool skip_whitespace(TSLexer& lexer, bool before_token) {
  bool line_ended = false;
  for (; is_any_of(lexer.lookahead, " \t\r\n"); lexer.advance(&lexer, before_token)) {
    line_ended |= lexer.lookahead == '\n';
  }
  return line_ended;
}

/// Returns false at a slash that does not start a comment.
bool skip_comments(TSLexer& lexer) {
  for (; consume_character(lexer, '/'); skip_whitespace(lexer, false)) {
    const bool is_block = consume_character(lexer, '*');
    if (!is_block && !consume_character(lexer, '/')) return false;
    for (std::int32_t last = 0; !lexer.eof(&lexer);) {
      const auto previous = std::exchange(last, lexer.lookahead);
      lexer.advance(&lexer, false);
      if (is_block ? previous == '*' && last == '/' : last == '\n') break;
    }
  }
  return true;
}

/// True if the first token of the line cannot continue the previous statement.
bool is_statement_start(TSLexer& lexer, const bool* valid) {
  if (!skip_comments(lexer) || is_any_of(lexer.lookahead, "`,.;*%><=?^|&:")) return false;
  if (lexer.lookahead == '{') return !valid[signature_semicolon];
  // After an expression, `(` and `[` are a call or a subscript; after a type, they start the next
  // member.
  if (is_any_of(lexer.lookahead, "([")) return !valid[logical_or];
  if (consume_character(lexer, '+')) return consume_character(lexer, '+');
  if (consume_character(lexer, '-')) return consume_character(lexer, '-');
  if (consume_character(lexer, '!')) return !consume_character(lexer, '=');
  std::string word;
  for (; lexer.lookahead < 128 &&
         (is_letter(lexer.lookahead) || is_any_of(lexer.lookahead, "_$0123456789"));
       lexer.advance(&lexer, false)) {
    word += static_cast<char>(lexer.lookahead);
  }
  return (word != "in" && word != "instanceof") || !valid[logical_or];
}

/// Rejects `?.`, `??` and the `?` of an optional member or parameter.
bool scan_ternary_operator(TSLexer& lexer) {
  if (!consume_character(lexer, '?') || lexer.lookahead == '?') return false;
  lexer.mark_end(&lexer);
  lexer.result_symbol = ternary_mark;
  if (consume_character(lexer, '.')) return is_any_of(lexer.lookahead, "0123456789");
  skip_whitespace(lexer, false);
  return !is_any_of(lexer.lookahead, ":),");
}

bool scan_token(TSLexer& lexer, const bool* valid) {
  const bool may_end = valid[implied_semicolon] || valid[signature_semicolon];
  if (!may_end && !valid[ternary_mark]) {
    return tree_sitter_javascript_external_scanner_scan(nullptr, &lexer, valid);
  }
  // During error recovery every token is marked valid, and none of the external tokens applies.
  if (valid[recovering]) return false;

  lexer.mark_end(&lexer);
  const bool line_ended = skip_whitespace(lexer, true);
  if (lexer.lookahead == '?') return valid[ternary_mark] && scan_ternary_operator(lexer);
  if (!may_end) return false;
  lexer.result_symbol = implied_semicolon;
  if (consume_character(lexer, '}')) {
    // `({a}: Type)` is a pattern, unless the colon belongs to a ternary or a case.
    skip_whitespace(lexer, false);
    return lexer.lookahead != ':' || valid[logical_or];
  }
  return lexer.eof(&lexer) || (line_ended && is_statement_start(lexer, valid));
}

}  // namespace
}  // namespace vulnlore::syntax

// The scanner is stateless and shared by both dialects.
#define VULNLORE_DEFINE_SCANNER(dialect)                                                         \
  extern "C" {                                                                                   \
  void* tree_sitter_##dialect##_external_scanner_create() { return nullptr; }                    \
  void tree_sitter_##dialect##_external_scanner_destroy(void*) {}                                \
  unsigned tree_sitter_##dialect##_external_scanner_serialize(void*, char*) { return 0; }        \
  void tree_sitter_##dialect##_external_scanner_deserialize(void*, const char*, unsigned) {}     \
  bool tree_sitter_##dialect##_external_scanner_scan(void*, TSLexer* lexer, const bool* valid) { \
    return vulnlore::syntax::scan_token(*lexer, valid);                                          \
  }                                                                                              \
  }

VULNLORE_DEFINE_SCANNER(typescript)
VULNLORE_DEFINE_SCANNER(tsx)
