#include "advisory/commit_index/enclosing_function.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::commit_index {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t max_search_bytes = 100'000;
constexpr std::size_t tab_width = 8;

std::size_t measure_indentation(std::string_view line) {
  std::size_t width = 0;
  for (const char c : line) {
    if (c != ' ' && c != '\t') break;
    width += c == ' ' ? 1 : tab_width;
  }
  return width;
}

/// The indentation of comments, directives and labels does not indicate nesting depth.
bool has_significant_indentation(std::string_view content) {
  if (content.empty() || std::string_view("#/*%@").contains(content.front())) return false;
  const bool is_label = content.ends_with(':') && content.find_first_of(" ()") == npos;
  return !is_label;
}

std::string_view parse_function_name(std::string_view content) {
  static const WordSet keywords(
      "if else elif for foreach while do switch case catch except try with return synchronized new "
      "using lock throw raise sizeof match assert class");
  // A Go method's receiver precedes its name.
  if (content.starts_with("func (")) content.remove_prefix(content.find(')') + 1);
  const auto bracket = content.find('(');
  if (bracket == npos || content.ends_with(';')) return {};
  const auto head = trim_whitespace(content.substr(0, bracket));
  const auto is_identifier_character = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_';
  };
  const std::string_view name(
      std::find_if_not(head.rbegin(), head.rend(), is_identifier_character).base(), head.end());
  const std::string_view first(head.begin(),
                               std::ranges::find_if_not(head, is_identifier_character));
  const auto before = head.substr(0, head.size() - name.size());
  const bool is_call = before.ends_with('.') || before.ends_with("->") ||
                       before.find_first_of("=}|!") != npos || first.empty();
  return is_call || keywords.contains(first) || keywords.contains(name) ? "" : name;
}

}  // namespace

std::string_view find_enclosing_function(std::string_view text, std::size_t offset) {
  // Only a line indented less than `depth` can open an enclosing block.
  auto depth = npos;
  const auto stop = offset - std::min(offset, max_search_bytes);
  for (auto end = std::min(text.find('\n', offset), text.size()); end > stop;) {
    const auto begin = text.rfind('\n', end - 1) + 1;
    const auto line = text.substr(begin, end - begin);
    end = begin == 0 ? 0 : begin - 1;
    const auto indentation = measure_indentation(line);
    if (indentation >= depth) continue;
    const auto content = trim_whitespace(line);
    if (!has_significant_indentation(content)) continue;
    const auto name = parse_function_name(content);
    // An indented line that starts with `name` is a call: a method has a type or keyword before its
    // name.
    if (!name.empty() && (indentation == 0 || name.data() != content.data())) return name;
    const bool continues_header = content.starts_with('{') || content.starts_with(')');
    depth = indentation + (continues_header ? 1 : 0);
    if (depth == 0) break;
  }
  return {};
}

}  // namespace vulnlore::commit_index
