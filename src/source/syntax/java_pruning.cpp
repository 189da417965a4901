#include "source/syntax/java_pruning.hpp"

#include <algorithm>
#include <utility>

#include "source/syntax/c_lexer.hpp"

namespace vulnlore::syntax {
namespace {

/// The length of the comment or simple package or import statement at the start of `text`; 0 if
/// there is none.
std::size_t get_preamble_item_length(std::string_view text) {
  const auto find_end_of = [&](std::string_view end, std::size_t from) {
    const auto found = text.find(end, from);
    return found == std::string_view::npos ? 0 : found + end.size();
  };
  if (text.starts_with("//")) return find_end_of("\n", 2);
  if (text.starts_with("/*")) return find_end_of("*/", 2);
  if (!text.starts_with("import ") && !text.starts_with("package ")) return 0;
  const auto length = find_end_of(";", 0);
  return text.substr(0, length).find_first_of("/\n") == std::string_view::npos ? length : 0;
}

/// The line range of each member and import, including its leading comments.
std::vector<Range> find_member_lines(std::string_view text) {
  const auto tokens = tokenize_c(text);
  std::vector<Range> members;
  std::uint32_t line = 0;
  std::uint32_t first_line = 0;
  const auto* line_count_position = text.begin();
  int depth = 0;
  int first_depth = 0;
  bool exits_type = false;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].category != NodeCategory::symbol) continue;
    const char symbol = tokens[i].text.front();
    // A parenthesis adds 2 to `depth`, so that no member ends inside an annotation.
    if (symbol == '{' || symbol == '(') depth += symbol == '{' ? 1 : 2;
    if (symbol == '}' || symbol == ')') depth -= symbol == '}' ? 1 : 2;
    exits_type |= depth < first_depth;
    const bool is_boundary = symbol == ';' || symbol == '}' || symbol == '{';
    if (!is_boundary || depth > 1 || !tokens[i + 1].starts_line) continue;

    line += std::count(line_count_position, tokens[i].text.begin(), '\n');
    line_count_position = tokens[i].text.begin();
    if (depth == first_depth && !exits_type) members.push_back({first_line, line + 1});
    first_line = line + 1;
    first_depth = depth;
    exits_type = false;
  }
  return members;
}

void clear_lines(std::string_view text, PrunedText& pruned) {
  std::uint32_t line = 0;
  const auto consume_lines = [&](std::uint32_t end) {
    std::size_t length = 0;
    for (; line < end; ++line) length = text.find('\n', length) + 1;
    return std::exchange(text, text.substr(length)).substr(0, length);
  };
  for (const auto lines : pruned.cleared_lines) {
    pruned.text.append(consume_lines(lines.begin)).append(lines.size(), '\n');
    consume_lines(lines.end);
  }
  pruned.text.append(text);
}

}  // namespace

std::uint32_t find_preamble_end(std::string_view text) {
  for (std::size_t end = 0;;) {
    const auto start = std::min(text.find_first_not_of(" \t\r\n", end), text.size());
    const auto length = get_preamble_item_length(text.substr(start));
    if (length == 0) return end;
    end = start + length;
  }
}

bool PrunedText::is_consistent_with(const ParsedFile& parsed) const {
  const auto overlaps_cleared_lines = [&](const Function& function) {
    const auto next = std::ranges::lower_bound(cleared_lines, function.start_line, {}, &Range::end);
    return next != cleared_lines.end() && next->begin < function.end_line;
  };
  return parsed.status == ParseStatus::ok &&
         std::ranges::none_of(parsed.functions, overlaps_cleared_lines);
}

PrunedChange prune_unchanged_members(std::string_view before, std::string_view after,
                                     std::span<const Hunk> hunks) {
  PrunedChange change;
  const auto new_members = find_member_lines(after);
  std::uint32_t line_delta = 0;
  for (const auto member : find_member_lines(before)) {
    for (; !hunks.empty() && hunks.front().get_old_end() <= member.begin;
         hunks = hunks.subspan(1)) {
      line_delta = hunks.front().get_new_end() - hunks.front().get_old_end();
    }
    if (!hunks.empty() && hunks.front().old_start < member.end) continue;
    // Another hunk may have enclosed the same lines in a comment or a method.
    const Range shifted{member.begin + line_delta, member.end + line_delta};
    const auto counterpart =
        std::ranges::lower_bound(new_members, shifted.begin, {}, &Range::begin);
    if (counterpart == new_members.end() || counterpart->begin != shifted.begin ||
        counterpart->end != shifted.end) {
      continue;
    }
    change.before.cleared_lines.push_back(member);
    change.after.cleared_lines.push_back(shifted);
  }
  clear_lines(before, change.before);
  clear_lines(after, change.after);
  return change;
}

}  // namespace vulnlore::syntax
