#include "advisory/commit_index/index.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <unordered_set>

#include "advisory/commit_index/summary_cache.hpp"

namespace vulnlore::commit_index {
namespace {

/// An identical patch committed after a longer delay is a separate change.
constexpr Timestamp max_backport_delay = seconds_per_year;

std::vector<bool> compute_reachable(CommitPosition start,
                                    const std::vector<std::vector<CommitPosition>>& neighbors) {
  std::vector<bool> is_reached(neighbors.size());
  for (std::vector pending = {start}; !pending.empty();) {
    const auto position = pending.back();
    pending.pop_back();
    if (is_reached[position]) continue;
    is_reached[position] = true;
    pending.insert(pending.end(), neighbors[position].begin(), neighbors[position].end());
  }
  return is_reached;
}

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : roots_(size) {
    std::iota(roots_.begin(), roots_.end(), 0);
  }
  CommitPosition find_root(CommitPosition member) {
    while (roots_[member] != member) member = roots_[member] = roots_[roots_[member]];
    return member;
  }
  void merge_sets(CommitPosition first, CommitPosition other) {
    roots_[find_root(first)] = find_root(other);
  }

 private:
  std::vector<CommitPosition> roots_;
};

}  // namespace

CommitIndex::CommitIndex(const git::Repository& repository, std::span<const git::Ref> refs,
                         storage::Cache& cache) {
  std::vector<git::ObjectId> tips;
  for (const auto& ref : refs) tips.push_back(ref.commit);
  const auto head = repository.find_head();
  if (head) tips.push_back(*head);
  commits_ = summarize_ancestors(repository, tips, cache);
  link_commits();
  on_head_ =
      head ? compute_reachable(positions_.at(*head), parents_) : std::vector<bool>(commits_.size());
  group_cherry_picks();
  find_single_change_merges();
  find_reverts();
}

bool CommitIndex::is_missing_blobs() const {
  constexpr std::size_t inverse_threshold = 10;
  const std::size_t incomplete_count = std::ranges::count_if(
      commits_, [](const CommitSummary& commit) { return !commit.missing_blobs.empty(); });
  return incomplete_count * inverse_threshold > commits_.size();
}

void CommitIndex::link_commits() {
  positions_.reserve(commits_.size());
  for (const auto& commit : commits_) positions_.emplace(commit.id, positions_.size());
  parents_.resize(commits_.size());
  children_.resize(commits_.size());
  for (CommitPosition position = 0; position < commits_.size(); ++position) {
    for (const auto& parent : commits_[position].parents) {
      parents_[position].push_back(positions_.at(parent));
      children_[parents_[position].back()].push_back(position);
    }
  }
}

void CommitIndex::group_cherry_picks() {
  DisjointSets sets(commits_.size());
  std::unordered_map<std::uint64_t, CommitPosition> by_identity;
  std::unordered_map<std::uint64_t, CommitPosition> by_patch;
  for (CommitPosition position = 0; position < commits_.size(); ++position) {
    const auto& commit = commits_[position];
    // A script may give a series of commits the same subject and author time.
    const auto same_identity =
        by_identity.try_emplace(commit.identity_hash, position).first->second;
    const bool are_adjacent = std::ranges::count(parents_[same_identity], position) > 0 ||
                              std::ranges::count(parents_[position], same_identity) > 0;
    const bool differ_on_head = on_head_[position] && on_head_[same_identity] &&
                                commit.patch_hash != commits_[same_identity].patch_hash;
    if (!are_adjacent && !differ_on_head) sets.merge_sets(position, same_identity);
    if (const auto source = find_position(commit.cherry_pick_source))
      sets.merge_sets(position, *source);
    if (commit.patch_hash == 0 || commit.is_merge()) continue;
    auto& later = by_patch.try_emplace(commit.patch_hash, position).first->second;
    if (commits_[later].time - commit.time < max_backport_delay) sets.merge_sets(position, later);
    later = position;
  }

  change_by_commit_.resize(commits_.size());
  std::unordered_map<CommitPosition, std::uint32_t> by_root;
  for (CommitPosition position = 0; position < commits_.size(); ++position) {
    const auto [change, is_new] = by_root.try_emplace(sets.find_root(position), changes_.size());
    if (is_new) changes_.emplace_back();
    changes_[change_by_commit_[position] = change->second].push_back(position);
  }
  for (auto& group : changes_) {
    std::ranges::sort(group, std::greater(), [&](CommitPosition position) {
      return std::pair(is_on_head(position), position);
    });
  }
}

void CommitIndex::find_single_change_merges() {
  std::unordered_map<std::uint64_t, std::size_t> by_patch;
  const auto get_representative = [&](std::size_t change) -> auto& {
    return commits_[changes_[change][0]];
  };
  for (std::size_t change = 0; change < changes_.size(); ++change) {
    const auto& commit = get_representative(change);
    if (commit.patch_hash != 0 && !commit.is_merge()) by_patch.emplace(commit.patch_hash, change);
  }
  for (std::size_t change = 0; change < changes_.size(); ++change) {
    const auto merged = by_patch.find(get_representative(change).patch_hash);
    if (get_representative(change).is_merge() && merged != by_patch.end()) {
      single_change_merges_.push_back({change, merged->second});
    }
  }
}

/// A cherry-picked revert still names the original commit, so all members of its group are checked.
void CommitIndex::find_reverts() {
  for (CommitPosition revert = 0; revert < commits_.size(); ++revert) {
    const auto named = find_position(commits_[revert].reverted_commit);
    if (!named) continue;
    for (const auto copy : changes_[change_by_commit_[*named]]) {
      // Clock skew must not hide the named commit. The other members get a time bound for speed.
      const auto min_time =
          copy == *named ? std::numeric_limits<Timestamp>::min()
                         : std::min(commits_[revert].time, commits_[copy].time) - seconds_per_day;
      if (copy != revert && is_descendant(revert, copy, min_time)) reverts_[copy].push_back(revert);
    }
  }
}

/// Does not traverse commits older than `min_time`.
bool CommitIndex::is_descendant(CommitPosition later, CommitPosition earlier,
                                Timestamp min_time) const {
  std::unordered_set<CommitPosition> seen;
  for (std::vector pending = {later}; !pending.empty();) {
    const auto position = pending.back();
    pending.pop_back();
    if (position == earlier) return true;
    if (commits_[position].time < min_time || !seen.insert(position).second) continue;
    pending.insert(pending.end(), parents_[position].begin(), parents_[position].end());
  }
  return false;
}

bool CommitIndex::is_merged_by(CommitPosition commit, CommitPosition merge) const {
  if (parents_[merge].size() < 2 || commit == merge) return false;
  const auto min_time = commits_[commit].time - seconds_per_day;
  return is_descendant(merge, commit, min_time) &&
         !is_descendant(parents_[merge].front(), commit, min_time);
}

std::optional<CommitPosition> CommitIndex::find_position(const git::ObjectId& commit) const {
  const auto found = positions_.find(commit);
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

bool CommitIndex::is_in_effect(CommitPosition commit, const auto& is_in_history, int depth) const {
  constexpr int max_revert_depth = 4;
  if (!is_in_history(commit)) return false;
  const auto entry = reverts_.find(commit);
  return entry == reverts_.end() || depth == max_revert_depth ||
         std::ranges::none_of(entry->second, [&](CommitPosition revert) {
           return is_in_effect(revert, is_in_history, depth + 1);
         });
}

std::vector<bool> CommitIndex::compute_contained_commits(CommitPosition commit) const {
  const auto is_ancestor = compute_reachable(commit, parents_);
  auto contained = is_ancestor;
  for (const auto& [reverted, reverts] : reverts_) {
    contained[reverted] =
        is_in_effect(reverted, [&](CommitPosition other) { return is_ancestor[other]; });
  }
  return contained;
}

std::vector<bool> CommitIndex::compute_containing_commits(const CherryPickGroup& group) const {
  std::unordered_map<CommitPosition, std::vector<bool>> descendants;
  const auto get_descendants = [&](CommitPosition commit) -> const std::vector<bool>& {
    auto& entry = descendants[commit];
    if (entry.empty()) entry = compute_reachable(commit, children_);
    return entry;
  };
  std::vector<bool> containing(commits_.size());
  for (const auto copy : group) {
    const auto& is_later = get_descendants(copy);
    const bool was_reverted = reverts_.contains(copy);
    for (CommitPosition position = 0; position < containing.size(); ++position) {
      const auto is_in_history = [&](CommitPosition other) {
        return get_descendants(other)[position];
      };
      if (is_later[position] && (!was_reverted || is_in_effect(copy, is_in_history)))
        containing[position] = true;
    }
  }
  return containing;
}

}  // namespace vulnlore::commit_index
