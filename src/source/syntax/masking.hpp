#pragma once

// Helpers for `Language::rewrite`. A rewritten text has the length and the line breaks of the
// original, so node offsets apply to both.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::syntax {

constexpr bool is_identifier_byte(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) > 127;
}

/// Hides the bytes [begin, end) from the grammar. `restore_masked_tokens` adds them back as plain
/// tokens, so that fingerprints still depend on them.
void mask_code(std::string& text, std::size_t begin, std::size_t end);

/// Hides the bytes [begin, end) from the grammar and from all analyses.
void mask_dead_code(std::string& text, std::size_t begin, std::size_t end);

/// Replaces each backslash that is the second byte of a Shift-JIS, GBK or Big5 character and would
/// escape a closing quote or a newline. Such files are decoded as Latin-1.
void mask_trail_bytes(std::string& text);

/// The offset of each occurrence of `word` in `text` that is not part of a longer identifier.
std::vector<std::size_t> find_words(std::string_view text, std::string_view word);

/// The offset of the first byte at or after `offset` that is not whitespace, or the size of `text`.
std::size_t skip_spaces(std::string_view text, std::size_t offset);

/// The identifier that ends at `end`; empty if there is none.
std::string_view get_identifier_before(std::string_view text, std::size_t end);

/// The ranges of the lines in `bytes` that are not blank, without surrounding whitespace.
std::vector<Range> split_nonblank_lines(const ParsedFile& source, Range bytes);

/// Appends the tokens of `source.text` in `bytes` to `nodes`, without a grammar.
void append_plain_tokens(const ParsedFile& source, Range bytes, std::uint16_t depth,
                         std::vector<Node>& nodes);

/// Inserts into `source.nodes` the tokens that `mask_code` removed from `rewritten`.
void restore_masked_tokens(ParsedFile& source, std::string_view rewritten);

}  // namespace vulnlore::syntax
