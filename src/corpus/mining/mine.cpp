#include "corpus/mining/mine.hpp"

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <ranges>
#include <utility>

#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "corpus/mining/snapshots.hpp"
#include "corpus/store/reader.hpp"
#include "corpus/store/writer.hpp"
#include "source/codebase/source_reader.hpp"

namespace vulnlore::mining {
namespace {

/// Runs `step` and returns its error message, if any. Rethrows `DatabaseError`, which is fatal for
/// all later steps.
std::optional<std::string> capture_error(const std::function<void()>& step) {
  try {
    step();
  } catch (const storage::DatabaseError&) {
    throw;
  } catch (const Error& error) {
    return error.what();
  }
  return std::nullopt;
}

class Miner {
 public:
  Miner(const MiningConfig& config, storage::Database& corpus, std::size_t fix_count)
      : config_(config), corpus_(corpus), progress_("Mining fixes", fix_count) {}

  void mine_repository(const RepositoryFixes& fixes) {
    const auto& origin = *fixes.front()->origin;
    std::optional<git::Repository> repository;
    if (const auto failure = capture_error(
            [&] { repository = git::Repository::open(config_.clones.find_or_clone(origin)); })) {
      record_repository_failure(fixes, *failure, corpus_);
      ++warning_count_;
      progress_.advance(fixes.size());
      return;
    }
    store::RepositoryWriter writer(corpus_, origin.name, repository->get_git_directory());
    mine_pairs(*repository, fixes, writer);
    if (config_.pairs_only) return;
    if (const auto failure = capture_error(
            [&] { mine_negatives_and_snapshots(*repository, origin.name, writer); })) {
      log_warning(fmt::format("{}: no easy negatives or snapshots: {}", origin.name, *failure));
    }
  }

  [[nodiscard]] std::size_t get_warning_count() const { return warning_count_; }

 private:
  struct PendingCommit {
    const ListedFix* first = nullptr;
    git::ObjectId commit;
    std::vector<store::FixMetadata> metadata_entries;
  };

  /// Returns the distinct commits of `fixes` that are not stored yet.
  std::vector<PendingCommit> resolve_pending_commits(const git::Repository& repository,
                                                     const RepositoryFixes& fixes,
                                                     store::RepositoryWriter& writer) {
    std::map<git::ObjectId, PendingCommit> by_commit;
    for (const auto* fix : fixes) {
      git::ObjectId commit;
      if (const auto failure = capture_error([&] {
            commit = config_.clones.resolve_or_fetch_commit(repository, *fix->origin, fix->commit);
          })) {
        record_fix_failure(*fix, *failure);
        progress_.advance();
        continue;
      }
      by_commit.try_emplace(commit, fix, commit)
          .first->second.metadata_entries.push_back(fix->metadata);
    }
    std::vector<PendingCommit> pending;
    for (auto& [commit, entry] : by_commit) {
      if (writer.has_fix(commit)) {
        writer.add_metadata(commit, entry.metadata_entries);
        progress_.advance(entry.metadata_entries.size());
      } else {
        pending.push_back(std::move(entry));
      }
    }
    return pending;
  }

  void mine_pairs(const git::Repository& repository, const RepositoryFixes& fixes,
                  store::RepositoryWriter& writer) {
    const auto pending = resolve_pending_commits(repository, fixes, writer);
    // Batches writes, because committing a transaction takes longer than mining a fix.
    constexpr std::chrono::milliseconds flush_interval(500);
    auto last_flush = std::chrono::steady_clock::now();
    std::vector<store::MinedFix> unsaved;
    run_in_parallel_ordered(pending.size(), [&](std::size_t i) -> std::function<void()> {
      const auto& fix = pending[i];
      diff::CommitChanges found;
      const auto failure = capture_error([&] {
        found = diff::find_changed_functions(repository, fix.commit, syntax::Units::all);
      });
      progress_.advance(fix.metadata_entries.size());
      if (failure) return [&, failure] { record_fix_failure(*fix.first, *failure); };
      return [&, changes = std::move(found)] {
        for (const auto& path : changes.missing_files) {
          log_warning(*fix.first, fmt::format("{} is missing from this clone", path));
        }
        unsaved.push_back({changes, fix.metadata_entries});
        if (std::chrono::steady_clock::now() - last_flush < flush_interval) return;
        writer.add_fixes(std::exchange(unsaved, {}));
        last_flush = std::chrono::steady_clock::now();
      };
    });
    writer.add_fixes(unsaved);
  }

  void mine_negatives_and_snapshots(const git::Repository& repository, const std::string& name,
                                    store::RepositoryWriter& writer) {
    const auto tip = repository.resolve_revision("HEAD");
    if (!writer.has_easy_negatives(tip)) {
      writer.replace_easy_negatives(repository.read_commit(tip), [&](const auto& add_sample) {
        const auto latest =
            codebase::Codebase::open_commit(repository, tip, {.units = syntax::Units::all});
        const auto coverage =
            codebase::for_each_source(latest, [&](const auto& file, const auto& source) {
              for (const auto& function : source.functions)
                add_sample(diff::make_function_sample(file.path, source, function));
            });
        for (const auto& [reason, paths] : coverage.skipped) {
          log_warning(fmt::format("{}: no easy negatives from {}, such as {}: {}", name,
                                  format_count(paths.size(), "file"), paths.front(), reason));
        }
      });
    }
    if (!writer.has_snapshots(tip)) {
      const auto stored =
          store::read_fixes(corpus_, writer.get_id(), store::TextMode::except_functions);
      const std::vector<store::Fix> fixes(stored.begin(), stored.end());
      writer.replace_snapshots(tip, create_snapshots(repository, tip, fixes));
    }
  }

  void record_fix_failure(const ListedFix& fix, const std::string& reason) {
    log_warning(fix, reason);
    store::record_unmined_commit(corpus_, fix.origin->name, fix.commit, reason);
  }

  void log_warning(const ListedFix& fix, const std::string& reason) {
    log_warning(fmt::format("{}: {} {}: {}", fix.location, fix.origin->name, fix.commit, reason));
  }

  void log_warning(const std::string& message) {
    vulnlore::log_warning(message);
    ++warning_count_;
  }

  const MiningConfig& config_;
  storage::Database& corpus_;
  Progress progress_;
  std::size_t warning_count_ = 0;
};

}  // namespace

std::size_t mine_fixes(std::span<const ListedFix> fixes, const MiningConfig& config,
                       storage::Database& corpus) {
  Miner miner(config, corpus, fixes.size());
  for (const auto& repository_fixes : group_by_repository(fixes))
    miner.mine_repository(repository_fixes);
  return miner.get_warning_count();
}

std::vector<RepositoryFixes> group_by_repository(std::span<const ListedFix> fixes) {
  std::map<std::string, RepositoryFixes> by_name;
  for (const auto& fix : fixes) {
    const auto& [name, host, directory] = *fix.origin;
    by_name[host.empty() ? name : to_lower(name)].push_back(&fix);
  }
  const auto groups = std::views::values(by_name);
  return {groups.begin(), groups.end()};
}

void record_repository_failure(const RepositoryFixes& fixes, const std::string& reason,
                               storage::Database& corpus) {
  const auto& name = fixes.front()->origin->name;
  log_warning(fmt::format("{}: {}: {} ({} not mined)", fixes.front()->location, name, reason,
                          format_count(fixes.size(), "fix", "fixes")));
  corpus.run_write_transaction([&] {
    for (const auto* fix : fixes) store::record_unmined_commit(corpus, name, fix->commit, reason);
  });
}

}  // namespace vulnlore::mining
