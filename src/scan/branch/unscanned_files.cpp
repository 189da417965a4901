#include "scan/branch/unscanned_files.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "base/file_name.hpp"
#include "base/text.hpp"
#include "source/diff/line_delta.hpp"
#include "source/git/lookup.hpp"

namespace vulnlore::branch {
namespace {

bool has_path(const ComparisonSide& side, const std::string& path) {
  return std::ranges::binary_search(side.files, path, {}, &ComparedFile::path);
}

/// Adds to `hidden` each of `unscanned_files` that gained at least half the code of a `removed`
/// file.
void find_by_content(std::span<const ComparedFile* const> removed,
                     std::span<const diff::FileDiff> unscanned_files,
                     std::set<std::string>& hidden) {
  constexpr std::size_t min_shared_lines = 3;
  /// A line in more files is boilerplate.
  constexpr std::size_t max_files_per_line = 8;
  std::unordered_map<std::uint64_t, std::vector<const diff::FileDiff*>> gaining_files;
  for (const auto& file : unscanned_files) {
    diff::LineDelta delta;
    delta.add_version(file.before.lines, -1);
    delta.add_version(file.after.lines, 1);
    for (const auto& [hash, count] : delta.lines) {
      if (count > 0 && gaining_files[hash].size() < max_files_per_line) {
        gaining_files[hash].push_back(&file);
      }
    }
  }
  for (const auto* file : removed) {
    diff::LineDelta content;
    content.add_version(split_text(file->source.text, '\n'), 1);
    std::map<const diff::FileDiff*, std::size_t> shared_counts;
    for (const auto& entry : content.lines) {
      for (const auto* target : gaining_files[entry.first]) ++shared_counts[target];
    }
    for (const auto& [target, count] : shared_counts) {
      if (count >= min_shared_lines && 2 * count >= content.lines.size())
        hidden.insert(target->path);
    }
  }
}

}  // namespace

std::vector<diff::FileDiff> diff_unscanned_files(const Comparison& comparison,
                                                 const codebase::Codebase& base,
                                                 const codebase::Codebase& current) {
  const auto& repository = *base.get_repository();
  std::vector<diff::FileDiff> files;
  for (const auto& change : git::TreeReader(repository)
                                .diff_trees(repository.read_commit(*base.get_commit()).tree,
                                            repository.read_commit(*current.get_commit()).tree)) {
    if (!change.after || has_path(comparison.after, change.path)) continue;
    // The old version of a file that left the scan is already in `comparison`.
    const auto before = has_path(comparison.before, change.path) ? git::ObjectId{} : change.before;
    if ((before && !repository.has_object(before)) || !repository.has_object(change.after))
      continue;
    files.push_back(diff::diff_blobs(repository, before, change.after));
    files.back().old_path = files.back().path = change.path;
  }
  return files;
}

std::vector<std::string> find_hidden_files(const Comparison& comparison,
                                           const codebase::Codebase& base,
                                           const codebase::Coverage& coverage,
                                           std::span<const diff::FileDiff> unscanned_files) {
  const auto& before = comparison.before;
  std::vector<const ComparedFile*> removed;
  std::set<std::string_view> removed_paths;
  std::set<std::string_view> removed_names;
  for (std::size_t i = 0; i < before.files.size(); ++i) {
    if (before.other_file.contains(i) || before.files[i].source.functions.empty()) continue;
    removed.push_back(&before.files[i]);
    removed_paths.insert(before.files[i].path);
    removed_names.insert(get_file_name(before.files[i].path));
  }
  if (removed.empty()) return {};
  std::set<std::string> hidden;
  find_by_content(removed, unscanned_files, hidden);
  // Uncommitted changes are not in `unscanned_files`.
  for (const auto* groups : {&coverage.excluded, &coverage.skipped}) {
    for (const auto& [reason, paths] : *groups) {
      for (const auto& path : paths) {
        if (removed_paths.contains(path) ||
            (removed_names.contains(get_file_name(path)) &&
             !git::find_file(*base.get_repository(), *base.get_commit(), path))) {
          hidden.insert(path);
        }
      }
    }
  }
  return {hidden.begin(), hidden.end()};
}

}  // namespace vulnlore::branch
