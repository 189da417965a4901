#include "analysis/history/line_predecessors.hpp"

#include <algorithm>
#include <array>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "source/diff/token_diff.hpp"

namespace vulnlore::history {
namespace {

/// Shorter text, such as "return -1;", recurs in unrelated code.
constexpr std::size_t min_distinctive_bytes = 14;

struct HunkTokens {
  std::vector<std::uint64_t> hashes;
  std::vector<std::uint32_t> lines;
  /// Words weigh more than punctuation, which any two statements share.
  std::vector<int> weights;
  std::map<std::uint32_t, int> line_weights;
};

HunkTokens tokenize_lines(const diff::BlobLines& blob, std::uint32_t begin, std::uint32_t end) {
  HunkTokens tokens;
  for (auto line = begin; line < end; ++line) {
    for (const auto token : diff::split_tokens(blob.lines[line])) {
      tokens.hashes.push_back(hash_bytes(token));
      tokens.lines.push_back(line);
      tokens.weights.push_back(diff::has_word(token) ? 2 : 1);
      tokens.line_weights[line] += tokens.weights.back();
    }
  }
  return tokens;
}

/// Returns the line with both neighbors, with each one, and alone. Indistinctive keys are 0.
std::array<std::uint64_t, 4> make_line_keys(std::span<const std::string_view> lines,
                                            std::uint32_t line) {
  const auto text = remove_whitespace(lines[line]);
  if (!diff::has_word(text)) return {};
  const auto previous = line > 0 ? remove_whitespace(lines[line - 1]) : "";
  const auto next = line + 1 < lines.size() ? remove_whitespace(lines[line + 1]) : "";
  const auto make_key = [&](const std::string& before, const std::string& after) {
    const auto key = before + '\n' + text + '\n' + after;
    return key.size() - 2 < min_distinctive_bytes ? 0 : hash_bytes(key);
  };
  return {make_key(previous, next), make_key(previous, ""), make_key("", next), make_key("", "")};
}

}  // namespace

std::multimap<std::uint32_t, std::uint32_t> align_hunk_lines(const diff::FileDiff& file,
                                                             const Hunk& hunk) {
  if (hunk.old_count == 0) return {};
  if (hunk.old_count == 1 && hunk.new_count == 1) return {{hunk.new_start, hunk.old_start}};
  const auto before = tokenize_lines(file.before, hunk.old_start, hunk.get_old_end());
  const auto after = tokenize_lines(file.after, hunk.new_start, hunk.get_new_end());
  const auto matches =
      diff::map_unchanged(diff::diff_hashes(before.hashes, after.hashes), before.hashes.size());
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> shared_weights;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] == diff::unmatched) continue;
    shared_weights[{after.lines[matches[i]], before.lines[i]}] += before.weights[i];
  }
  std::multimap<std::uint32_t, std::uint32_t> predecessors;
  for (const auto& [lines, shared] : shared_weights) {
    const auto& [new_line, old_line] = lines;
    const int shorter = std::min(after.line_weights.at(new_line), before.line_weights.at(old_line));
    if (shared > 2 && 2 * shared >= shorter) predecessors.emplace(new_line, old_line);
  }
  return predecessors;
}

RemovedLineIndex::RemovedLineIndex(std::vector<diff::FileDiff> files) : files_(std::move(files)) {
  for (const auto& file : files_) {
    for (const auto& hunk : file.hunks) {
      for (auto line = hunk.old_start; line < hunk.get_old_end(); ++line) {
        for (const auto key : make_line_keys(file.before.lines, line)) {
          if (key != 0) sources_.try_emplace(key, &file, line);
        }
      }
    }
  }
}

std::optional<RemovedLineIndex::Source> RemovedLineIndex::find_source(
    std::span<const std::string_view> lines, std::uint32_t line) const {
  for (const auto key : make_line_keys(lines, line)) {
    if (const auto found = sources_.find(key); found != sources_.end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace vulnlore::history
