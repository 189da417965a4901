#include "scan/branch/revert_locations.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "source/git/line_diff.hpp"

namespace vulnlore::branch {
namespace {

/// Sets the unit of `reverted` to the innermost one at its location, if that file is scanned.
void set_enclosing_unit(const ComparisonSide& after, RevertedFix& reverted) {
  const auto file = std::ranges::lower_bound(after.files, reverted.path, {}, &ComparedFile::path);
  if (file == after.files.end() || file->path != reverted.path) return;
  const auto& units = file->source.functions;
  for (auto i = units.size(); i-- > 0;) {
    if (units[i].start_line > reverted.line || reverted.line > units[i].end_line) continue;
    reverted.function = file->first_function + i;
    reverted.name = units[i].name;
    return;
  }
}

/// Returns the one-based line of `hunk` in the new version of `file`, or 0 if that is empty.
std::uint32_t get_new_line(const diff::FileDiff& file, const Hunk& hunk) {
  const auto& lines = file.after.lines;
  const std::uint32_t line_count = lines.size() - (!lines.empty() && lines.back().empty() ? 1 : 0);
  return std::min(hunk.new_start + 1, line_count);
}

RevertedFix locate_line(const Comparison& comparison, const diff::FileDiff& file,
                        const LostLine& lost, const history::SecurityFix& fix) {
  const auto& [before, after] = comparison;
  RevertedFix reverted{.fix = fix, .path = file.path};
  if (!file.hunks.empty()) {
    // A line in a new block comment is in no hunk, so this is the hunk of the comment's end.
    const auto hunk = std::ranges::lower_bound(file.hunks, lost.line, {}, &Hunk::get_old_end);
    reverted.line = get_new_line(file, hunk != file.hunks.end() ? *hunk : file.hunks.back());
  }
  if (!lost.function) {
    if (lost.loss == LineLoss::edited) set_enclosing_unit(after, reverted);
    return reverted;
  }
  reverted.name = before.get_syntax(*lost.function).name;
  const auto later = before.other_function.find(*lost.function);
  if (later == before.other_function.end()) return reverted;
  const auto& sample = after.functions[later->second].sample;
  reverted.function = later->second;
  reverted.name = sample.name;
  reverted.path = sample.path;
  reverted.line = std::clamp(reverted.line, sample.start_line, sample.end_line);
  return reverted;
}

/// Returns the trimmed code lines of `hunk`: the removed lines, then the added lines.
std::vector<std::string> list_hunk_lines(const diff::FileDiff& file, const Hunk& hunk) {
  std::vector<std::string> lines;
  for (const auto side : {std::span(file.before.lines).subspan(hunk.old_start, hunk.old_count),
                          std::span(file.after.lines).subspan(hunk.new_start, hunk.new_count)}) {
    for (const auto line : side | std::views::transform(trim_whitespace)) {
      if (!line.empty() && !diff::is_comment_or_import(line)) lines.emplace_back(line);
    }
  }
  return lines;
}

int count_cancelled_pairs(const diff::FileDiff& file, const Hunk& hunk,
                          const diff::LineDelta& fix) {
  static constexpr std::size_t context = 3;
  const auto get_window = [](std::span<const std::string_view> lines, std::size_t begin,
                             std::size_t end) {
    return lines.first(std::min(lines.size(), end + context))
        .subspan(begin - std::min(begin, context));
  };
  diff::LineDelta delta;
  delta.add_version(get_window(file.before.lines, hunk.old_start, hunk.get_old_end()), -1);
  delta.add_version(get_window(file.after.lines, hunk.new_start, hunk.get_new_end()), 1);
  return diff::count_cancelled(delta.line_pairs, fix.line_pairs, 1).cancelled_count +
         diff::count_cancelled(delta.line_pairs, fix.line_pairs, -1).cancelled_count;
}

}  // namespace

std::vector<diff::FileDiff> diff_compared_files(const Comparison& comparison) {
  const auto& [before, after] = comparison;
  std::vector<diff::FileDiff> diffs;
  for (std::size_t i = 0; i < before.files.size(); ++i) {
    const auto& old_file = before.files[i];
    diff::FileDiff file{.old_path = old_file.path, .path = old_file.path};
    std::string_view new_text = "";
    if (const auto other = before.other_file.find(i); other != before.other_file.end()) {
      file.path = after.files[other->second].path;
      new_text = after.files[other->second].source.text;
    }
    file.before = {.blob = old_file.blob, .lines = split_text(old_file.source.text, '\n')};
    file.after.lines = split_text(new_text, '\n');
    file.hunks = git::diff_lines(old_file.source.text, new_text, git::Whitespace::ignored);
    diffs.push_back(std::move(file));
  }
  return diffs;
}

std::vector<RevertedFix> locate_lost_lines(const Comparison& comparison,
                                           std::span<const diff::FileDiff> diffs,
                                           std::span<const LostLine* const> lines,
                                           const history::SecurityFix& fix) {
  std::map<std::pair<std::size_t, std::optional<std::size_t>>, RevertedFix> groups;
  for (const auto* lost : lines) {
    const auto& file = diffs[lost->file];
    const auto [group, is_new] = groups.try_emplace({lost->file, lost->function});
    if (is_new) group->second = locate_line(comparison, file, *lost, fix);
    group->second.lines.emplace_back(trim_whitespace(file.before.lines[lost->line - 1]));
  }
  return groups | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
}

RevertedFix locate_restoration(const Comparison& comparison, std::span<const diff::FileDiff> diffs,
                               const diff::LineDelta& delta, const history::SecurityFix& fix) {
  RevertedFix reverted{.fix = fix, .lines = {""}};
  int best_count = -1;
  for (const auto& file : diffs) {
    for (const auto& hunk : file.hunks) {
      const int count = count_cancelled_pairs(file, hunk, delta);
      if (count <= best_count) continue;
      auto lines = list_hunk_lines(file, hunk);
      if (lines.empty()) continue;
      best_count = count;
      reverted = {.fix = fix,
                  .path = file.path,
                  .line = get_new_line(file, hunk),
                  .lines = std::move(lines)};
    }
  }
  set_enclosing_unit(comparison.after, reverted);
  return reverted;
}

}  // namespace vulnlore::branch
