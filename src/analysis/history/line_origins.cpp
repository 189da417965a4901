#include "analysis/history/line_origins.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "analysis/history/line_predecessors.hpp"
#include "base/error.hpp"
#include "source/diff/commit_diff.hpp"

namespace vulnlore::history {
namespace {

/// A commit that removes lines from more files is not searched for moves.
constexpr std::size_t max_move_files = 400;
/// Bounds the growth from repeatedly wrapped and joined lines.
constexpr std::size_t max_predecessors = 3;

struct Cursor {
  /// Zero-based, in the file version that the cursor is waiting at.
  std::uint32_t line;
  std::uint32_t query;
  auto operator<=>(const Cursor&) const = default;
};

using Cursors = std::set<Cursor>;

/// Walks the log from children to parents. Cursors wait at a file version for the latest commit
/// that produced that version, so a merge that takes a file from one parent costs nothing.
class LineTracer {
 public:
  LineTracer(const git::Repository& repository, const git::CommitLog& log,
             std::span<const LineQuery> queries)
      : repository_(repository), log_(log), queries_(queries), trees_(repository) {
    origins_.authors.resize(queries.size());
    for (std::uint32_t i = 0; i < queries.size(); ++i) {
      pending_[{queries[i].path, queries[i].blob}].insert({queries[i].line - 1, i});
    }
  }

  LineOrigins trace_from(const git::ObjectId& tip) && {
    for (const auto index : log_.list_ancestors(tip)) {
      if (pending_.empty()) break;
      commit_ = index;
      removed_lines_.reset();
      visit_commit();
      // A commit must not see the cursors that it has just moved to its parent's versions.
      for (auto& [version, cursors] : moved_) pending_[version].merge(cursors);
      moved_.clear();
    }
    return std::move(origins_);
  }

 private:
  using FileVersion = std::pair<std::string_view, git::ObjectId>;

  void visit_commit() {
    const auto& changes = log_.commits[commit_].changes;
    Cursors cursors;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      const auto& change = changes[i];
      // A merge lists a file once per parent. The second entry gets the lines new to the first.
      if (i == 0 || changes[i - 1].path != change.path) {
        auto node = pending_.extract({log_.paths[change.path], change.after});
        cursors = node ? std::move(node.mapped()) : Cursors();
      }
      if (cursors.empty()) continue;
      try {
        const bool is_last = i + 1 == changes.size() || changes[i + 1].path != change.path;
        cursors = unapply_change(change, cursors, is_last);
      } catch (const Error&) {
        origins_.is_incomplete = true;
      }
    }
  }

  /// Moves `cursors` to the old side of `change`. Returns those on changed lines, unless `is_last`.
  Cursors unapply_change(const git::LoggedChange& change, const Cursors& cursors, bool is_last) {
    std::optional<diff::FileDiff> file;
    const auto get_diff = [&]() -> const diff::FileDiff& {
      return file ? *file
                  : file.emplace(diff::diff_blobs(repository_, change.before, change.after));
    };
    const bool has_hunks = change.has_hunks != 0 || change.before == change.after;
    const auto& hunks = has_hunks ? change.hunks : get_diff().hunks;
    const FileVersion parent{log_.paths[change.old_path], change.before};

    Cursors remaining;
    auto cursor = cursors.begin();
    std::int64_t shift = 0;
    const auto shift_until = [&](std::uint32_t end) {
      for (; cursor != cursors.end() && cursor->line < end; ++cursor) {
        if (change.before) {
          moved_[parent].insert({static_cast<std::uint32_t>(cursor->line + shift), cursor->query});
        }
      }
    };
    for (const auto& hunk : hunks) {
      const auto nearest = cursors.lower_bound({std::max(hunk.new_start, 1U) - 1, 0});
      if (nearest != cursors.end() && nearest->line <= hunk.get_new_end()) add_related_commit();
      shift_until(hunk.new_start);
      const auto end = cursors.lower_bound({hunk.get_new_end(), 0});
      std::vector<Cursor> changed(std::exchange(cursor, end), end);
      shift = std::int64_t{hunk.get_old_end()} - hunk.get_new_end();
      if (!is_last) {
        remaining.insert_range(changed);
        continue;
      }
      std::erase_if(changed, [&](Cursor item) { return get_depth(item) == TraceDepth::neighbors; });
      if (!changed.empty()) follow_edits(get_diff(), hunk, parent, changed);
    }
    shift_until(UINT32_MAX);
    return remaining;
  }

  void follow_edits(const diff::FileDiff& file, const Hunk& hunk, const FileVersion& parent,
                    std::span<const Cursor> cursors) {
    // The logged hunks are those of the raw bytes, which may be undecodable.
    if (hunk.get_new_end() > file.after.lines.size() ||
        hunk.get_old_end() > file.before.lines.size()) {
      return;
    }
    const auto predecessors = align_hunk_lines(file, hunk);
    for (const auto cursor : cursors) {
      auto [match, end] = predecessors.equal_range(cursor.line);
      if (match == end && follow_move(file, cursor)) continue;
      for (std::size_t count = 0; match != end && count < max_predecessors; ++match, ++count) {
        moved_[parent].insert({match->second, cursor.query});
      }
      auto& authors = origins_.authors[cursor.query];
      if (!is_merge() && (authors.empty() || authors.back() != commit_)) authors.push_back(commit_);
    }
  }

  bool follow_move(const diff::FileDiff& file, Cursor cursor) {
    if (get_depth(cursor) != TraceDepth::moves || is_merge()) return false;
    if (!removed_lines_) removed_lines_.emplace(diff_source_files());
    const auto source = removed_lines_->find_source(file.after.lines, cursor.line);
    if (!source) return false;
    const std::string_view path = *paths_.insert(source->file->old_path).first;
    moved_[{path, source->file->before.blob}].insert({source->line, cursor.query});
    return true;
  }

  std::vector<diff::FileDiff> diff_source_files() {
    const auto commit = repository_.read_commit(log_.commits[commit_].id);
    auto changes = diff::list_changes(repository_, trees_, commit);
    std::erase_if(changes, [](const git::FileChange& change) {
      return !change.before || !diff::is_non_test_source(change.path);
    });
    if (changes.size() > max_move_files) return {};
    try {
      return diff::diff_files(repository_, changes);
    } catch (const Error&) {
      return {};  // Without a source, the commit counts as the line's author.
    }
  }

  void add_related_commit() {
    if (!is_merge()) origins_.related_commits.insert(commit_);
  }
  [[nodiscard]] bool is_merge() const { return log_.commits[commit_].is_merge(); }
  [[nodiscard]] TraceDepth get_depth(Cursor cursor) const { return queries_[cursor.query].depth; }

  const git::Repository& repository_;
  const git::CommitLog& log_;
  std::span<const LineQuery> queries_;
  git::TreeReader trees_;
  LineOrigins origins_;
  std::map<FileVersion, Cursors> pending_;
  /// Owns the paths in `pending_` that are not from the log or the queries.
  std::set<std::string> paths_;

  // The state of the commit being visited.
  std::uint32_t commit_ = 0;
  std::map<FileVersion, Cursors> moved_;
  std::optional<RemovedLineIndex> removed_lines_;
};

}  // namespace

LineOrigins trace_lines(const git::Repository& repository, const git::CommitLog& log,
                        const git::ObjectId& tip, std::span<const LineQuery> queries) {
  return LineTracer(repository, log, queries).trace_from(tip);
}

}  // namespace vulnlore::history
