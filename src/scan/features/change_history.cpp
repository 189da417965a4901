#include "scan/features/change_history.hpp"

#include <algorithm>
#include <cmath>
#include <expected>
#include <unordered_map>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "source/git/line_diff.hpp"
#include "source/syntax/language_detection.hpp"

namespace vulnlore::features {
namespace {

/// The minimum history span of a shallow clone; with less, most code appears newly written.
constexpr Timestamp min_shallow_history = 2 * seconds_per_year;

/// Maps the line spans of a file with uncommitted changes to its committed version.
void map_spans_to_commit(const codebase::Codebase& codebase, const codebase::SourceFile& file,
                         git::FollowedFile& followed) {
  try {
    const auto committed = codebase.get_repository()->read_blob(followed.blob, git::max_diff_bytes);
    const auto hunks = git::diff_lines(committed.value_or(""), codebase.read_bytes(file),
                                       git::Whitespace::ignored);
    for (auto& span : followed.spans) git::map_span_backward(span, hunks);
  } catch (const Error&) {
    followed.blob = {};  // Line tracking needs both versions, so the file is treated as new.
  }
}

std::vector<git::FollowedFile> make_tracked_files(const codebase::Codebase& codebase,
                                                  const index::CodeIndex& code_index) {
  const auto& repository = *codebase.get_repository();
  std::unordered_map<std::string, git::ObjectId> committed;
  for (auto& file : git::TreeReader(repository)
                        .list_files(repository.read_commit(*codebase.get_commit()).tree)) {
    committed.emplace(std::move(file.path), file.blob);
  }
  std::vector<git::FollowedFile> followed(code_index.files.size());
  run_in_parallel(followed.size(), [&](std::size_t i) {
    const auto& file = code_index.files[i];
    for (const auto& function : file.summary.functions) {
      followed[i].spans.push_back({function.start_line - 1, function.end_line});
    }
    const auto in_commit = committed.find(file.path);
    if (in_commit == committed.end() || followed[i].spans.empty()) return;
    followed[i].path = file.path;
    followed[i].blob = in_commit->second;
    if (file.blob != in_commit->second)
      map_spans_to_commit(codebase, codebase.get_files()[i], followed[i]);
  });
  return followed;
}

std::vector<CommitAttributes> compute_commit_attributes(
    const git::CommitLog& log, std::span<const git::FileHistory> files, Timestamp now,
    std::span<const git::ObjectId> known_fixes) {
  std::vector<bool> is_referenced(log.commits.size());
  for (const auto& file : files) {
    for (const auto& change : file.changes) is_referenced[change.commit] = true;
  }
  std::vector<CommitAttributes> commits(log.commits.size());
  run_in_parallel(commits.size(), [&](std::size_t i) {
    if (!is_referenced[i]) return;
    constexpr float full_weight_file_count = 4;
    const auto& commit = log.commits[i];
    // Counts only known source extensions, since `log` also has files such as ChangeLog.
    const auto file_count =
        std::ranges::count_if(commit.changes, [&](const git::LoggedChange& change) {
          return syntax::find_language_by_path(log.paths[change.path]) != nullptr;
        });
    const auto age_seconds = static_cast<double>(now) - static_cast<double>(commit.time);
    commits[i] = {
        .age_years = static_cast<float>(std::max(0.0, age_seconds) / seconds_per_year),
        .size_weight = full_weight_file_count / std::max<float>(full_weight_file_count, file_count),

        .category = std::ranges::binary_search(known_fixes, commit.id)
                        ? history::CommitCategory::security_fix
                        : history::classify_commit_message(commit.message)};
  });
  return commits;
}

/// The error is the reason that `change_history` is unusable for ranking.
std::expected<void, std::string> validate_history(const ChangeHistory& change_history,
                                                  bool is_shallow) {
  std::size_t total_count = 0;
  std::size_t modification_count = 0;
  std::size_t unreadable_count = 0;
  float max_age_years = 0;
  for (const auto& file : change_history.files) {
    total_count += file.changes.size();
    modification_count += std::ranges::count(file.changes, false, &git::CommitChange::is_creation);
    unreadable_count += file.unreadable_count;
    for (const auto& change : file.changes)
      max_age_years = std::max(max_age_years, change_history.commits[change.commit].age_years);
  }
  if (is_shallow && max_age_years * seconds_per_year < min_shallow_history) {
    return std::unexpected("this is a shallow clone (git fetch --unshallow completes it)");
  }
  if (2 * unreadable_count > modification_count)
    return std::unexpected("this partial clone lacks most earlier versions of its files");
  if (total_count == 0) return std::unexpected("none of these files has been committed");
  if (modification_count == 0)
    return std::unexpected("no commit has changed these files since they were added");
  return {};
}

}  // namespace

ChangeHistoryResult trace_history(const codebase::Codebase& codebase,
                                  const index::CodeIndex& code_index, git::HistoryWalker& history,
                                  std::span<const git::ObjectId> known_fixes) {
  const auto& repository = *codebase.get_repository();
  if (!codebase.get_commit()) return {.failure_reason = "the repository has no commits"};
  ChangeHistory change_history;
  try {
    change_history.files =
        history.follow_files(*codebase.get_commit(), make_tracked_files(codebase, code_index));
  } catch (const Error& error) {
    return {.failure_reason = error.what()};
  }
  change_history.commits =
      compute_commit_attributes(history.get_log(), change_history.files,
                                repository.read_commit(*codebase.get_commit()).time, known_fixes);
  if (auto result = validate_history(change_history, repository.is_shallow()); !result) {
    return {.failure_reason = std::move(result).error()};
  }
  return {.history = std::move(change_history)};
}

}  // namespace vulnlore::features
