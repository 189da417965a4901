#include "analysis/history/fix_blame.hpp"

#include <algorithm>

#include "analysis/history/source_history.hpp"
#include "base/error.hpp"
#include "source/diff/commit_diff.hpp"
#include "source/git/lookup.hpp"

namespace vulnlore::history {
namespace {

/// A longer merged branch is a release line, not a single fix.
constexpr std::size_t max_fix_commits = 20;

/// Returns the log indices of the commits that `merge` brought in, which are its lines' authors.
std::vector<std::uint32_t> list_merged_commits(const git::LoggedCommit& merge,
                                               const git::CommitLog& log,
                                               const git::Repository& repository) try {
  const auto& mainline = log.commits[merge.parents[0]].id;
  std::vector<std::uint32_t> branch;
  for (auto index = merge.parents[1]; branch.size() <= max_fix_commits;) {
    const auto& commit = log.commits[index];
    if (commit.parents.empty() ||
        git::find_merge_base(repository, mainline, commit.id) == commit.id) {
      return branch;
    }
    branch.push_back(index);
    index = commit.parents[0];
  }
  return {};
} catch (const Error&) {
  return {};  // The cached log may contain commits that were since pruned from the clone.
}

}  // namespace

SecurityFix make_security_fix(const git::LoggedCommit& commit) {
  return {commit.id, commit.time, git::Commit{.message = commit.message}.get_subject()};
}

const git::CommitLog& FixBlame::get_log() {
  if (log_ != nullptr) return *log_;
  history_.emplace(open_source_history(get_repository(), cache_));
  history_->follow_files(*codebase_.get_commit(), {});
  history_->save_to_cache();
  log_ = &history_->get_log();
  return *log_;
}

MessageTerms FixBlame::match_message(const git::LoggedCommit& commit) const {
  const bool is_truncated = commit.message.size() >= git::max_logged_message_bytes &&
                            get_repository().has_object(commit.id);
  return match_security_terms(is_truncated ? get_repository().read_commit(commit.id).message
                                           : commit.message);
}

FixBasis FixBlame::compute_own_basis(const git::LoggedCommit& commit) const {
  if (std::ranges::binary_search(known_fixes_, commit.id)) return FixBasis::listed;
  std::size_t file_count = 0;
  bool changes_c_code = false;
  for (const auto& change : commit.changes) {
    const auto& path = log_->paths[change.path];
    if (!diff::is_non_test_source(path)) continue;
    ++file_count;
    changes_c_code |= is_c_source(path);
  }
  if (commit.parents.empty() || file_count > max_fix_files) return FixBasis::none;
  const auto terms = match_message(commit);
  if (terms.is_security_fix(changes_c_code)) return FixBasis::message;
  return terms.is_ordinary ? FixBasis::none : FixBasis::undecided;
}

FixBasis FixBlame::get_basis(std::uint32_t commit) {
  const auto& log = get_log();
  if (!merged_bases_) {
    auto& merged_bases = merged_bases_.emplace();
    for (const auto& merge : log.commits) {
      const auto basis = merge.is_merge() ? compute_own_basis(merge) : FixBasis::none;
      if (basis < FixBasis::message) continue;
      for (const auto index : list_merged_commits(merge, log, get_repository())) {
        if (basis == FixBasis::listed || log.commits[index].changes.size() <= max_fix_files) {
          merged_bases[index] = std::max(merged_bases[index], basis);
        }
      }
    }
  }
  const auto [entry, is_new] = bases_.try_emplace(commit);
  if (is_new) {
    entry->second = std::max(compute_own_basis(log.commits[commit]), (*merged_bases_)[commit]);
  }
  return entry->second;
}

FixLines FixBlame::blame_lines(const git::ObjectId& tip, std::span<const FileLines> files) {
  FixLines found;
  found.files.resize(files.size());
  std::vector<LineQuery> queries;
  for (const auto& file : files) {
    for (const auto line : file.lines) queries.push_back({file.path, file.blob, line});
  }
  if (queries.empty()) return found;

  const auto origins = trace_lines(get_repository(), get_log(), tip, queries);
  found.is_incomplete = origins.is_incomplete;
  auto authors = origins.authors.begin();
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const auto line : files[i].lines) {
      for (const auto commit : *authors++) {
        if (get_basis(commit) < FixBasis::message) continue;
        found.files[i].emplace(line, make_security_fix(log_->commits[commit]));
        break;
      }
    }
  }
  return found;
}

}  // namespace vulnlore::history
