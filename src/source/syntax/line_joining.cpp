#include "source/syntax/line_joining.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace vulnlore::syntax {
namespace {

/// The offset of the last byte of the string literal that starts at `offset`.
std::size_t find_string_end(std::string_view text, std::size_t offset) {
  const std::string triple(3, text[offset]);
  const auto quote = text.substr(offset, text.substr(offset, 3) == triple ? 3 : 1);
  for (offset += quote.size(); offset < text.size(); offset += text[offset] == '\\' ? 2 : 1) {
    if (text.substr(offset, quote.size()) == quote) return offset + quote.size() - 1;
    if (text[offset] == '\n' && quote.size() == 1) return offset - 1;
  }
  return text.size();
}

}  // namespace

std::string join_bracketed_lines(std::string text) {
  // `gaps` are cleared only when the brackets close, so an unmatched bracket cannot join the rest
  // of the file.
  std::vector<std::pair<std::size_t, std::size_t>> gaps;
  std::size_t depth = 0;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const char c = text[offset];
    if (c == '"' || c == '\'') {
      offset = find_string_end(text, offset);
    } else if (c == '#' || c == '\n' || c == '\\') {
      const auto line_end = std::min(text.find('\n', offset), text.size() - 1);
      if (depth > 0) gaps.emplace_back(offset, line_end + 1);
      offset = line_end;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if ((c == ')' || c == ']' || c == '}') && depth > 0) {
      if (--depth > 0) continue;
      for (const auto& [begin, end] : gaps) std::fill(&text[begin], &text[end], ' ');
      gaps.clear();
    }
  }
  return text;
}

}  // namespace vulnlore::syntax
