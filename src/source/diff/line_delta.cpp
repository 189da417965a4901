#include "source/diff/line_delta.hpp"

#include <algorithm>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "source/diff/token_diff.hpp"

namespace vulnlore::diff {

bool is_comment_or_import(std::string_view line) {
  static const WordSet first_words("* */ # import from use require package #include");
  if (line.starts_with('#') && trim_whitespace(line.substr(1)).starts_with("define ")) return false;
  return line.starts_with("//") || line.starts_with("/*") ||
         first_words.contains(line.substr(0, line.find_first_of(" \t")));
}

std::uint64_t hash_line(std::string_view line) { return hash_bytes(remove_whitespace(line)); }

void LineDelta::add_version(std::span<const std::string_view> file_lines, int sign) {
  std::uint64_t previous = 0;
  for (const auto untrimmed : file_lines) {
    const auto line = trim_whitespace(untrimmed);
    if (line.empty() || is_comment_or_import(line)) continue;
    const auto hash = hash_line(line);
    if (has_word(line)) lines[hash] += sign;
    line_pairs[(std::exchange(previous, hash) * 31) + hash] += sign;
  }
  if (previous != 0) line_pairs[previous * 31] += sign;
}

void LineDelta::add_gains(const LineDelta& other) {
  for (const auto& [hash, count] : other.lines) lines[hash] += std::max(count, 0);
  for (const auto& [hash, count] : other.line_pairs) line_pairs[hash] += std::max(count, 0);
}

Cancellation count_cancelled(const LineDelta::Counts& earlier, const LineDelta::Counts& later,
                             int sign) {
  Cancellation result;
  for (const auto& [hash, count] : earlier) {
    if (count * sign <= 0) continue;
    result.total_count += count * sign;
    if (const auto found = later.find(hash); found != later.end()) {
      result.cancelled_count += std::clamp(-found->second * sign, 0, count * sign);
    }
  }
  return result;
}

}  // namespace vulnlore::diff
