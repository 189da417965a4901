#include "advisory/commit_index/summary_cache.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/storage/binary.hpp"
#include "source/git/refs.hpp"

namespace vulnlore::commit_index {
namespace {

/// Increment the number whenever the content of a CommitSummary changes.
constexpr std::string_view cache_prefix = "locate 3 ";
/// Adjacent commits share most of their trees and blobs, so each task reads a contiguous batch.
constexpr std::size_t commits_per_task = 512;

std::vector<CommitSummary> summarize_commits(const git::Repository& repository,
                                             std::vector<git::Commit> commits) {
  // Packfiles are fastest to read newest first.
  std::ranges::stable_sort(commits, std::greater(), &git::Commit::time);
  std::unordered_map<git::ObjectId, git::ObjectId> trees;
  for (const auto& commit : commits) trees.emplace(commit.id, commit.tree);
  const auto get_parent_tree = [&](const git::Commit& commit) {
    if (commit.parents.empty()) return git::ObjectId{};
    const auto entry = trees.find(commit.parents.front());
    return entry != trees.end() ? entry->second
                                : repository.read_commit(commit.parents.front()).tree;
  };
  std::vector<CommitSummary> summaries(commits.size());
  Progress progress("Indexing commits", commits.size());
  run_in_parallel(
      (commits.size() + commits_per_task - 1) / commits_per_task, [&](std::size_t task) {
        CommitSummarizer summarizer(repository);
        const auto end = std::min(commits.size(), (task + 1) * commits_per_task);
        for (auto i = task * commits_per_task; i < end; ++i, progress.advance()) {
          summaries[i] = summarizer.summarize_commit(commits[i], get_parent_tree(commits[i]));
        }
      });
  return summaries;
}

}  // namespace

std::vector<CommitSummary> summarize_ancestors(const git::Repository& repository,
                                               std::span<const git::ObjectId> tips,
                                               storage::Cache& cache) {
  // A shallow clone's boundary commits gain parents when it is deepened.
  const bool is_cached = !repository.has_mutable_parents();
  const auto key = std::string(cache_prefix) + repository.get_git_directory().string();
  std::vector<CommitSummary> summaries;
  if (const auto bytes = is_cached ? cache.find(key) : std::nullopt) {
    summaries = storage::from_bytes<std::vector<CommitSummary>>(*bytes);
  }
  // Cached commits become unreachable from `tips` after a rebase or a branch deletion.
  std::unordered_map<git::ObjectId, const CommitSummary*> unreachable(summaries.size());
  for (const auto& summary : summaries) unreachable.emplace(summary.id, &summary);

  std::vector<git::Commit> uncached;
  std::vector<git::ObjectId> pending(tips.begin(), tips.end());
  git::for_each_ancestor(
      repository, tips,
      [&](git::Commit commit) {
        pending.insert(pending.end(), commit.parents.begin(), commit.parents.end());
        uncached.push_back(std::move(commit));
      },
      [&](const git::ObjectId& id) { return unreachable.contains(id); });
  while (!pending.empty()) {
    const auto entry = unreachable.extract(pending.back());
    pending.pop_back();
    if (entry) std::ranges::copy(entry.mapped()->parents, std::back_inserter(pending));
  }

  const auto dropped_count = std::erase_if(summaries, [&](const CommitSummary& summary) {
    if (unreachable.contains(summary.id)) return true;
    const auto is_available = [&](const git::ObjectId& blob) {
      return repository.has_object(blob);
    };
    if (std::ranges::none_of(summary.missing_blobs, is_available)) return false;
    uncached.push_back(repository.read_commit(summary.id));
    return true;
  });
  if (dropped_count == 0 && uncached.empty()) return summaries;

  std::ranges::move(summarize_commits(repository, std::move(uncached)),
                    std::back_inserter(summaries));
  std::ranges::sort(summaries, std::greater(),
                    [](const CommitSummary& commit) { return std::tie(commit.time, commit.id); });
  if (is_cached) cache.store(key, storage::to_bytes(summaries));
  return summaries;
}

}  // namespace vulnlore::commit_index
