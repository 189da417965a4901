#include "corpus/mining/snapshots.hpp"

#include <algorithm>
#include <optional>

#include "base/parallel.hpp"
#include "corpus/mining/snapshot_finder.hpp"

namespace vulnlore::mining {
namespace {

void label_snapshot(store::Snapshot& snapshot, const git::Repository& repository,
                    std::span<const store::Fix> fixes) {
  std::optional<SnapshotFinder> finder;
  for (const auto& fix : fixes) {
    const auto delay = fix.time - snapshot.as_of;
    if (delay < 0 || delay >= horizon_years * seconds_per_year) continue;
    if (!finder) finder.emplace(repository, snapshot.commit);
    for (const auto& [before, after] : fix.pairs) {
      const auto* found = finder->find_unit(before);
      // Skips a backport of a fix that the snapshot already contains.
      if (found == nullptr || found->fingerprint == after.fingerprint) continue;
      snapshot.fixed_later.push_back(
          {found->path, found->name, found->start_line, found->end_line, fix.commit});
    }
  }
}

std::vector<store::Snapshot> find_yearly_snapshots(const git::Repository& repository,
                                                   const git::ObjectId& tip, int first_year,
                                                   int last_year) {
  std::vector<store::Snapshot> snapshots;
  auto commit = repository.read_commit(tip);
  for (int year = last_year; year >= first_year; --year) {
    const auto as_of = get_year_start(year);
    while (commit.time >= as_of && !commit.parents.empty()) {
      commit = repository.read_commit(commit.parents.front());
    }
    if (commit.time >= as_of) break;
    snapshots.push_back({as_of, commit.id});
  }
  std::ranges::reverse(snapshots);
  return snapshots;
}

}  // namespace

std::vector<store::Snapshot> create_snapshots(const git::Repository& repository,
                                              const git::ObjectId& tip,
                                              std::span<const store::Fix> all_fixes) {
  std::vector<store::Fix> fixes;
  std::ranges::copy_if(all_fixes, std::back_inserter(fixes),
                       [](const store::Fix& fix) { return !fix.pairs.empty(); });
  if (fixes.empty()) return {};
  std::ranges::sort(fixes, {},
                    [](const store::Fix& fix) { return std::tie(fix.time, fix.commit); });

  const auto label_snapshots = [&](std::vector<store::Snapshot> snapshots) {
    run_in_parallel(snapshots.size(),
                    [&](std::size_t i) { label_snapshot(snapshots[i], repository, fixes); });
    std::erase_if(snapshots,
                  [](const store::Snapshot& snapshot) { return snapshot.fixed_later.empty(); });
    return snapshots;
  };
  const auto& first = fixes.front();
  auto snapshots = label_snapshots(find_yearly_snapshots(
      repository, tip, get_year(first.time) - horizon_years + 1, get_year(fixes.back().time)));
  if (!snapshots.empty()) return snapshots;
  return label_snapshots({{first.time, repository.read_commit(first.commit).parents.at(0)}});
}

}  // namespace vulnlore::mining
