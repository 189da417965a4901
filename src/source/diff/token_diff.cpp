#include "source/diff/token_diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string>

#include "source/git/line_diff.hpp"

namespace vulnlore::diff {

bool has_word(std::string_view text) { return std::ranges::any_of(text, is_word_character); }

std::vector<std::string_view> split_tokens(std::string_view line) {
  std::vector<std::string_view> tokens;
  for (auto begin = line.begin(); begin != line.end();) {
    const auto end = std::max(begin + 1, std::find_if_not(begin, line.end(), is_word_character));
    if (static_cast<unsigned char>(*begin) > ' ') tokens.emplace_back(begin, end);
    begin = end;
  }
  return tokens;
}

std::vector<Hunk> diff_hashes(std::span<const std::uint64_t> before,
                              std::span<const std::uint64_t> after) {
  const auto format_lines = [](std::span<const std::uint64_t> hashes) {
    std::string text;
    for (const auto hash : hashes) fmt::format_to(std::back_inserter(text), "{:x}\n", hash);
    return text;
  };
  return git::diff_lines(format_lines(before), format_lines(after), git::Whitespace::significant);
}

std::vector<std::uint32_t> map_unchanged(std::span<const Hunk> hunks, std::size_t old_size) {
  std::vector<std::uint32_t> new_indices;
  std::uint32_t next = 0;
  for (const auto& hunk : hunks) {
    while (new_indices.size() < hunk.old_start) new_indices.push_back(next++);
    new_indices.resize(hunk.get_old_end(), unmatched);
    next = hunk.get_new_end();
  }
  while (new_indices.size() < old_size) new_indices.push_back(next++);
  return new_indices;
}

}  // namespace vulnlore::diff
