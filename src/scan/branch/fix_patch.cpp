#include "scan/branch/fix_patch.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "analysis/history/line_predecessors.hpp"
#include "base/text.hpp"
#include "source/diff/token_diff.hpp"

namespace vulnlore::branch {
namespace {

std::size_t measure_common_prefix(auto left, auto right) {
  return std::ranges::mismatch(left, right).in1 - left.begin();
}

/// Returns the size of the prefix of `bytes` that has `count` non-whitespace bytes, minus its last
/// one or two words.
std::size_t measure_unchanged_prefix(auto bytes, std::size_t count) {
  auto position = bytes.begin();
  for (; count > 0; ++position) count -= remove_whitespace({&*position, 1}).size();
  const auto back = std::make_reverse_iterator(position);
  const auto edge = std::make_reverse_iterator(bytes.begin());
  const auto current_word_end = std::find_if_not(back, edge, diff::is_word_character);
  const auto neighbor = std::find_if(current_word_end, edge, diff::is_word_character);
  return edge - std::find_if_not(neighbor, edge, diff::is_word_character);
}

}  // namespace

FixPatch::FixPatch(std::span<const diff::FileDiff> files) {
  for (const auto& file : files) {
    delta_.add_version(file.before.lines, -1);
    delta_.add_version(file.after.lines, 1);
    for (const auto& hunk : file.hunks) add_hunk(file, hunk);
  }
}

void FixPatch::add_hunk(const diff::FileDiff& file, const Hunk& hunk) {
  const auto predecessors = history::align_hunk_lines(file, hunk);
  for (auto line = hunk.new_start; line < hunk.get_new_end(); ++line) {
    Affixes affixes;
    if (predecessors.count(line) == 1) {
      const auto added = remove_whitespace(file.after.lines[line]);
      const auto removed = remove_whitespace(file.before.lines[predecessors.find(line)->second]);
      affixes.prefix_size =
          measure_common_prefix(std::string_view(added), std::string_view(removed));
      const auto reverse_rest = [&](std::string_view text) {
        return text.substr(affixes.prefix_size) | std::views::reverse;
      };
      affixes.suffix_size = measure_common_prefix(reverse_rest(added), reverse_rest(removed));
    }
    // If the fix added the line several times, only the part unchanged in every hunk is excluded.
    auto& stored =
        affixes_.try_emplace(diff::hash_line(file.after.lines[line]), affixes).first->second;
    stored = {std::min(stored.prefix_size, affixes.prefix_size),
              std::min(stored.suffix_size, affixes.suffix_size)};
  }
}

syntax::Range FixPatch::find_fixed_range(std::string_view line) const {
  const auto found = affixes_.find(diff::hash_line(line));
  const auto [prefix_size, suffix_size] = found != affixes_.end() ? found->second : Affixes();
  return {static_cast<std::uint32_t>(measure_unchanged_prefix(line, prefix_size)),
          static_cast<std::uint32_t>(
              line.size() - measure_unchanged_prefix(line | std::views::reverse, suffix_size))};
}

}  // namespace vulnlore::branch
