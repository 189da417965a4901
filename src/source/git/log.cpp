#include "source/git/log.hpp"

#include <algorithm>
#include <mutex>
#include <queue>
#include <tuple>

#include "base/hash.hpp"
#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "source/git/refs.hpp"
#include "source/git/renames.hpp"

namespace vulnlore::git {
namespace {

/// Adjacent commits share most of their trees, so each task reads a contiguous batch.
constexpr std::size_t commits_per_task = 512;

class PathInterner {
 public:
  explicit PathInterner(std::vector<std::string>& paths) : paths_(paths) {
    for (const auto& path : paths) indices_.emplace(path, indices_.size());
  }

  std::uint32_t operator()(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = indices_.try_emplace(path, paths_.size());
    if (is_new) paths_.push_back(path);
    return entry->second;
  }

 private:
  std::vector<std::string>& paths_;
  std::unordered_map<std::string, std::uint32_t> indices_;
  std::mutex mutex_;
};

void add_ancestors(const Repository& repository, const ObjectId& tip,
                   std::vector<LoggedCommit>& commits) {
  std::unordered_map<ObjectId, std::uint32_t> indices;
  for (const auto& commit : commits) indices.emplace(commit.id, indices.size());
  const auto intern_commit = [&](const ObjectId& id) {
    const auto [index, is_new] = indices.try_emplace(id, commits.size());
    if (is_new) commits.push_back({.id = id});
    return index->second;
  };
  const auto add_commit = [&](const Commit& commit) {
    const auto index = intern_commit(commit.id);
    LoggedCommit logged{.id = commit.id,
                        .tree = commit.tree,
                        .time = commit.time,
                        .author = hash_bytes(to_lower(commit.author_email)),
                        .message = commit.message.substr(0, max_logged_message_bytes)};
    for (const auto& parent : commit.parents) logged.parents.push_back(intern_commit(parent));
    commits[index] = std::move(logged);
  };
  // The walk tests a commit's parents before add_commit() assigns their indices.
  for_each_ancestor(repository, {&tip, 1}, add_commit,
                    [&](auto& id) { return indices.contains(id); });
}

std::vector<LoggedChange> make_logged_changes(const Repository& repository,
                                              const std::vector<FileChange>& changes,
                                              PathInterner& intern_path) {
  const auto renames = find_renames(repository, changes);
  std::vector<LoggedChange> logged;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto& change = changes[i];
    if (!change.after) continue;
    const auto path = intern_path(change.path);
    if (const auto rename = renames.find(i); rename != renames.end()) {
      const auto& origin = changes[rename->second];
      logged.push_back({path, intern_path(origin.path), origin.before, change.after});
    } else {
      logged.push_back({path, path, change.before, change.after});
    }
    if (change.other) logged.push_back({path, path, change.other, change.after});
  }
  return logged;
}

}  // namespace

std::size_t CommitLog::add_commits(const Repository& repository, const ObjectId& tip,
                                   const PathFilter& path_filter) {
  const auto first_new = commits.size();
  add_ancestors(repository, tip, commits);
  if (commits.size() == first_new) return 0;
  // Packfiles are fastest to read newest first.
  std::vector<LoggedCommit*> added;
  for (auto& commit : std::span(commits).subspan(first_new)) added.push_back(&commit);
  std::ranges::stable_sort(added, std::greater(), &LoggedCommit::time);

  PathInterner intern_path(paths);
  Progress progress("Reading commits", added.size());
  run_in_parallel((added.size() + commits_per_task - 1) / commits_per_task, [&](std::size_t task) {
    TreeReader trees(repository);
    const auto end = std::min(added.size(), (task + 1) * commits_per_task);
    for (auto next = task * commits_per_task; next < end; ++next) {
      auto& commit = *added[next];
      const auto get_parent_tree = [&](std::size_t i) {
        return i < commit.parents.size() ? commits[commit.parents[i]].tree : ObjectId{};
      };
      auto changes = trees.diff_trees(get_parent_tree(0), commit.tree, get_parent_tree(1));
      std::erase_if(changes, [&](const FileChange& change) { return !path_filter(change.path); });
      commit.changes = make_logged_changes(repository, changes, intern_path);
      progress.advance();
    }
  });
  return added.size();
}

std::vector<std::uint32_t> CommitLog::list_ancestors(const ObjectId& tip) const {
  const std::uint32_t start = std::ranges::find(commits, tip, &LoggedCommit::id) - commits.begin();
  std::vector<std::uint32_t> remaining_child_counts(commits.size());
  for (std::vector<std::uint32_t> unvisited = {start}; !unvisited.empty();) {
    const auto index = unvisited.back();
    unvisited.pop_back();
    for (const auto parent : commits.at(index).parents) {
      if (remaining_child_counts[parent]++ == 0 && parent != start) unvisited.push_back(parent);
    }
  }

  const auto is_older = [&](std::uint32_t a, std::uint32_t b) {
    return std::tie(commits[a].time, commits[a].id) < std::tie(commits[b].time, commits[b].id);
  };
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, decltype(is_older)> ready(
      is_older);
  std::vector<std::uint32_t> order;
  for (ready.push(start); !ready.empty();) {
    order.push_back(ready.top());
    ready.pop();
    for (const auto parent : commits[order.back()].parents) {
      if (--remaining_child_counts[parent] == 0 && parent != start) ready.push(parent);
    }
  }
  return order;
}

}  // namespace vulnlore::git
