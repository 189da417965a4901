#include "source/syntax/masking.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "source/syntax/c_lexer.hpp"

namespace vulnlore::syntax {
namespace {

constexpr std::string_view whitespace = " \t\r\n";
constexpr char code_mask = ' ';
constexpr char dead_code_mask = '\t';

void fill_lines(std::string& text, std::size_t begin, std::size_t end, char mask) {
  for (auto offset = begin; offset < std::min(end, text.size()); ++offset) {
    if (text[offset] != '\n') text[offset] = mask;
  }
}

/// True if the byte before `offset` ends the UTF-8 form of a character from U+0080 to U+00FF.
bool follows_latin1_character(std::string_view line, std::size_t offset) {
  return offset >= 2 && (line[offset - 2] == '\xC2' || line[offset - 2] == '\xC3');
}

/// True if `line` ends inside a string literal, or in a backslash that continues a comment.
bool has_unterminated_token(std::string_view line) {
  bool in_string = false;
  for (std::size_t offset = 0; offset < line.size(); ++offset) {
    if (!in_string && line.substr(offset).starts_with("//")) {
      return trim_whitespace(line).ends_with('\\');
    }
    if (line[offset] == '"') in_string = !in_string;
    if (in_string && line[offset] == '\\') ++offset;
  }
  return in_string;
}

std::vector<Node> tokenize_masked_code(const ParsedFile& source, std::string_view rewritten) {
  std::vector<Node> tokens;
  const std::string_view text = source.text;
  for (std::size_t begin = 0; begin < text.size(); ++begin) {
    if (rewritten[begin] != code_mask || whitespace.contains(text[begin])) continue;
    const auto end = std::min(rewritten.find_first_not_of(" \n", begin), text.size());
    append_plain_tokens(
        source, {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)}, 0, tokens);
    begin = end;
  }
  return tokens;
}

}  // namespace

void mask_code(std::string& text, std::size_t begin, std::size_t end) {
  fill_lines(text, begin, end, code_mask);
}

void mask_dead_code(std::string& text, std::size_t begin, std::size_t end) {
  fill_lines(text, begin, end, dead_code_mask);
}

void mask_trail_bytes(std::string& text) {
  for (auto offset = text.find('\\'); offset != std::string_view::npos;
       offset = text.find('\\', offset + 1)) {
    if (!follows_latin1_character(text, offset)) continue;
    const auto line_begin = text.rfind('\n', offset) + 1;
    const auto line_end = std::min(text.find('\n', offset), text.size());
    if (has_unterminated_token(std::string_view(text).substr(line_begin, line_end - line_begin))) {
      for (; offset < line_end; ++offset) {
        if (text[offset] == '\\' && follows_latin1_character(text, offset)) text[offset] = '_';
      }
    }
    offset = line_end;
  }
}

std::vector<std::size_t> find_words(std::string_view text, std::string_view word) {
  std::vector<std::size_t> offsets;
  for (auto offset = text.find(word); offset != std::string_view::npos;
       offset = text.find(word, offset + 1)) {
    const auto end = offset + word.size();
    if (offset > 0 && is_identifier_byte(text[offset - 1])) continue;
    if (end == text.size() || !is_identifier_byte(text[end])) offsets.push_back(offset);
  }
  return offsets;
}

std::size_t skip_spaces(std::string_view text, std::size_t offset) {
  return std::min(text.find_first_not_of(whitespace, offset), text.size());
}

std::string_view get_identifier_before(std::string_view text, std::size_t end) {
  auto begin = end;
  while (begin > 0 && is_identifier_byte(text[begin - 1])) --begin;
  return text.substr(begin, end - begin);
}

std::vector<Range> split_nonblank_lines(const ParsedFile& source, Range bytes) {
  std::vector<Range> lines;
  for (auto line : split_text(source.get_text(bytes), '\n')) {
    line = trim_whitespace(line);
    if (line.empty()) continue;
    const auto begin = static_cast<std::uint32_t>(line.data() - source.text.data());
    lines.push_back({begin, begin + static_cast<std::uint32_t>(line.size())});
  }
  return lines;
}

void append_plain_tokens(const ParsedFile& source, Range bytes, std::uint16_t depth,
                         std::vector<Node>& nodes) {
  for (const auto& token : tokenize_c(source.get_text(bytes))) {
    const auto begin = static_cast<std::uint32_t>(token.text.data() - source.text.data());
    // The C lexer categorizes a single-quoted literal as a number.
    const auto category = token.text.starts_with('\'') ? NodeCategory::string : token.category;
    nodes.push_back({.bytes = {begin, begin + static_cast<std::uint32_t>(token.text.size())},
                     .depth = depth,
                     .category = category});
  }
}

void restore_masked_tokens(ParsedFile& source, std::string_view rewritten) {
  const auto tokens = tokenize_masked_code(source, rewritten);
  if (tokens.empty()) return;
  std::vector<Node> merged;
  std::vector<std::uint32_t> new_indices;
  auto token = tokens.begin();
  const auto append_tokens_before = [&](std::uint32_t offset, std::uint16_t depth) {
    for (; token != tokens.end() && token->bytes.begin < offset; ++token) {
      // Skips a masked token that lies inside a string or comment node.
      const bool is_covered = !merged.empty() && is_token(merged.back().category) &&
                              merged.back().bytes.end > token->bytes.begin;
      if (!is_covered) merged.emplace_back(*token).depth = depth;
    }
  };
  for (const auto& node : source.nodes) {
    append_tokens_before(node.bytes.begin, node.depth);
    new_indices.push_back(merged.size());
    merged.push_back(node);
  }
  append_tokens_before(UINT32_MAX, 1);
  for (auto& function : source.functions) {
    function.nodes = {new_indices[function.nodes.begin], new_indices[function.nodes.end - 1] + 1};
  }
  source.nodes = std::move(merged);
}

}  // namespace vulnlore::syntax
