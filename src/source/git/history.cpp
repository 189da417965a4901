#include "source/git/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <unordered_map>
#include <utility>

#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/storage/binary.hpp"
#include "source/git/line_diff.hpp"

namespace vulnlore::git {
namespace {

constexpr int log_format = 1;
constexpr std::uint32_t no_index = UINT32_MAX;

/// One change in the backward walk. A file's versions are numbered in visit order, from 0 at the
/// tip.
struct Step {
  std::uint32_t commit;
  LoggedChange* change;
  std::uint32_t from;
  /// `no_index` if the change creates the file, or if another branch already reached the parent
  /// version.
  std::uint32_t to;
};

struct FileVersion {
  std::uint32_t path;
  ObjectId blob;
  bool operator==(const FileVersion&) const = default;
};

struct FileVersionHash {
  std::size_t operator()(const FileVersion& version) const {
    return std::hash<ObjectId>{}(version.blob) + version.path;
  }
};

/// Links each file version to the latest change that produced it. A merge therefore costs nothing
/// for files taken unchanged from one parent, and the changes on both sides are found.
std::vector<std::vector<Step>> plan_steps(CommitLog& log, const ObjectId& tip,
                                          std::span<const FollowedFile> files) {
  struct Cursor {
    std::uint32_t file;
    std::uint32_t version;
  };
  std::unordered_map<std::string_view, std::uint32_t> path_indices;
  for (const auto& path : log.paths) path_indices.emplace(path, path_indices.size());
  std::unordered_map<FileVersion, Cursor, FileVersionHash> pending;
  for (std::uint32_t i = 0; i < files.size(); ++i) {
    const auto path = path_indices.find(files[i].path);
    if (path != path_indices.end()) pending[{path->second, files[i].blob}] = {i, 0};
  }

  std::vector<std::vector<Step>> steps(files.size());
  for (const auto commit_index : log.list_ancestors(tip)) {
    FileVersion produced{no_index, {}};
    std::optional<Cursor> cursor;
    for (auto& change : log.commits[commit_index].changes) {
      // A merge lists a file twice, once against each parent.
      if (produced.path != change.path) {
        produced = {change.path, change.after};
        const auto pending_node = pending.extract(produced);
        cursor = pending_node ? std::optional(pending_node.mapped()) : std::nullopt;
      }
      if (!cursor) continue;
      auto& file_steps = steps[cursor->file];
      const Cursor next{cursor->file, static_cast<std::uint32_t>(file_steps.size() + 1)};
      const bool continues =
          change.before && pending.try_emplace({change.old_path, change.before}, next).second;
      file_steps.push_back(
          {commit_index, &change, cursor->version, continues ? next.version : no_index});
    }
  }
  return steps;
}

/// Computes the missing hunks of `steps` and returns the number of diffs. A blob is the old side of
/// one step and the new side of the next, so each is read once.
std::size_t diff_versions(const Repository& repository, std::span<const Step> steps) {
  std::size_t diff_count = 0;
  ObjectId buffered_id;
  std::optional<std::string> buffered_text;
  for (const auto& step : steps) {
    auto& change = *step.change;
    if (change.has_hunks != 0 || !change.before || change.before == change.after) continue;
    try {
      const auto after = std::exchange(buffered_id, {}) == change.after
                             ? std::move(buffered_text)
                             : repository.read_blob(change.after, max_diff_bytes);
      buffered_text = repository.read_blob(change.before, max_diff_bytes);
      buffered_id = change.before;
      if (!buffered_text || !after) continue;
      change.hunks = diff_lines(*buffered_text, *after, Whitespace::ignored);
      change.has_hunks = 1;
      ++diff_count;
    } catch (const Error&) {
      continue;  // The blob is missing from a partial clone; replay_steps() counts it.
    }
  }
  return diff_count;
}

/// Maps `spans` backward over `change`, and records the change in `history` if `should_record`.
void unapply_change(const LoggedChange& change, std::uint32_t commit, bool should_record,
                    std::span<LineSpan> spans, FileHistory& history) {
  const bool is_creation = !change.before;
  std::uint32_t file_line_count = 0;
  for (const auto& hunk : change.hunks) file_line_count += hunk.old_count + hunk.new_count;
  if (should_record && (is_creation || file_line_count > 0))
    history.changes.push_back({commit, file_line_count, is_creation});

  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (spans[i].empty()) continue;
    const auto line_count =
        is_creation ? spans[i].end - spans[i].begin : map_span_backward(spans[i], change.hunks);
    if (should_record && line_count > 0) {
      history.span_changes[i].push_back({commit, line_count, is_creation || spans[i].empty()});
    }
  }
}

FileHistory replay_steps(const CommitLog& log, const FollowedFile& file,
                         std::span<const Step> steps) {
  FileHistory history{.span_changes = std::vector<std::vector<CommitChange>>(file.spans.size())};
  std::unordered_map<std::uint32_t, std::vector<LineSpan>> spans_by_version = {{0, file.spans}};
  for (std::size_t step_index = 0; step_index < steps.size(); ++step_index) {
    const auto& [commit, change, from, to] = steps[step_index];
    auto spans = spans_by_version[from];
    if (step_index + 1 == steps.size() || steps[step_index + 1].from != from)
      spans_by_version.erase(from);
    const bool should_record = !log.commits[commit].is_merge();

    if (change->before && change->has_hunks == 0 && change->before != change->after) {
      ++history.unreadable_count;
      if (should_record) history.changes.push_back({commit});
      continue;
    }
    unapply_change(*change, commit, should_record, spans, history);
    if (to != no_index) spans_by_version[to] = std::move(spans);
  }
  return history;
}

}  // namespace

std::uint32_t map_span_backward(LineSpan& span, std::span<const Hunk> hunks) {
  auto hunk = std::ranges::partition_point(
      hunks, [&](const Hunk& candidate) { return candidate.get_new_end() <= span.begin; });
  const auto shift_line = [&](std::uint32_t line) {
    return hunk == hunks.begin() ? line : line - hunk[-1].get_new_end() + hunk[-1].get_old_end();
  };
  LineSpan earlier{.begin = shift_line(span.begin)};
  std::uint32_t line_count = 0;
  for (; hunk != hunks.end() && hunk->new_start < span.end; ++hunk) {
    const auto added =
        std::min(hunk->get_new_end(), span.end) - std::max(hunk->new_start, span.begin);
    // If a hunk crosses the span's boundary, its removed lines cannot be attributed to the span.
    const bool is_inside = added == hunk->new_count;
    line_count += added + (is_inside ? hunk->old_count : 0);
    if (hunk->new_start < span.begin) earlier.begin = hunk->get_old_end();
    if (hunk->get_new_end() > span.end) {
      earlier.end = hunk->old_start;
      span = earlier;
      return line_count;
    }
  }
  earlier.end = shift_line(span.end);
  span = earlier;
  return line_count;
}

HistoryWalker::HistoryWalker(Repository repository, storage::Cache& cache,
                             CommitLog::PathFilter path_filter, std::string_view cache_tag)
    : repository_(std::move(repository)), cache_(cache), path_filter_(std::move(path_filter)) {
  if (repository_.has_mutable_parents()) return;
  cache_key_ =
      fmt::format("log {} {} {}", log_format, cache_tag, repository_.get_git_directory().string());
  if (const auto bytes = cache_.find(cache_key_)) log_ = storage::from_bytes<CommitLog>(*bytes);
}

std::vector<FileHistory> HistoryWalker::follow_files(const ObjectId& tip,
                                                     std::span<const FollowedFile> files) {
  try {
    unsaved_operation_count_ += log_.add_commits(repository_, tip, path_filter_);
  } catch (...) {
    log_ = {};  // Discard partially read commits, which later calls would treat as complete.
    unsaved_operation_count_ = 0;
    throw;
  }
  const auto steps = plan_steps(log_, tip, files);
  std::vector<FileHistory> histories(files.size());
  std::atomic<std::size_t> diff_count = 0;
  Progress progress("Following files through history", files.size());
  run_in_parallel(files.size(), [&](std::size_t i) {
    diff_count += diff_versions(repository_, steps[i]);
    histories[i] = replay_steps(log_, files[i], steps[i]);
    progress.advance();
  });
  unsaved_operation_count_ += diff_count;
  return histories;
}

void HistoryWalker::save_to_cache() {
  // Serializing this many commits costs about as much as reading one from the repository.
  constexpr std::size_t commit_writes_per_read = 100;
  if (cache_key_.empty() ||
      unsaved_operation_count_ * commit_writes_per_read <= log_.commits.size())
    return;
  cache_.store(cache_key_, storage::to_bytes(log_));
  unsaved_operation_count_ = 0;
}

}  // namespace vulnlore::git
