#include "corpus/store/shard.hpp"

#include <algorithm>

#include "corpus/store/reader.hpp"
#include "corpus/store/writer.hpp"

namespace vulnlore::store {
namespace {

using git::ObjectId;

/// Returns an empty vector for a fix that was not listed in this run.
std::vector<FixMetadata> read_fix_metadata(storage::Database& shard, const StoredFix& fix) {
  std::vector<FixMetadata> metadata_entries;
  const auto add_row = [&](const storage::DatabaseRow& row) {
    metadata_entries.push_back(
        {row.get_text(0), row.get_text(1), row.get_text(2), row.get_text(3)});
  };
  shard.for_each_row("SELECT advisory, cwe, source, split FROM listings WHERE fix = ?", add_row,
                     fix.id);
  return metadata_entries;
}

diff::CommitChanges read_commit_changes(storage::Database& shard, std::int64_t repository,
                                        StoredFix fix) {
  diff::CommitChanges changes{{.id = fix.commit, .time = fix.time, .message = fix.subject},
                              std::move(fix.pairs)};
  shard.for_each_row(
      "SELECT revision, committed FROM functions WHERE repository = ? AND fix = ? AND role = "
      "'positive' LIMIT 1",
      [&](const storage::DatabaseRow& row) {
        changes.commit.parents = {ObjectId::from_hex(row.get_bytes(0))};
        changes.commit.time = row.get_integer(1);
      },
      repository, fix.id);
  shard.for_each_row(
      "SELECT reason, count FROM drops WHERE fix = ?",
      [&](const storage::DatabaseRow& row) {
        changes.drop_counts[row.get_text(0)] = row.get_integer(1);
      },
      fix.id);
  if (shard.query_integer("SELECT is_whole FROM fixes WHERE id = ?", fix.id) == 0) {
    changes.missing_files.emplace_back();
  }
  return changes;
}

void merge_fixes(storage::Database& shard, std::int64_t repository, RepositoryWriter& writer) {
  auto fixes = read_fixes(shard, repository, TextMode::included);
  std::ranges::sort(fixes, {}, &StoredFix::commit);
  std::vector<MinedFix> new_fixes;
  for (auto& fix : fixes) {
    const auto metadata_entries = read_fix_metadata(shard, fix);
    if (metadata_entries.empty()) continue;
    if (writer.has_fix(fix.commit)) {
      writer.add_metadata(fix.commit, metadata_entries);
    } else {
      new_fixes.push_back(
          {read_commit_changes(shard, repository, std::move(fix)), metadata_entries});
    }
  }
  writer.add_fixes(new_fixes);
}

/// Returns the commit in `column` of the repository row, or a null id.
ObjectId read_commit_column(storage::Database& shard, const std::string& column) {
  ObjectId commit;
  shard.for_each_row(
      "SELECT " + column + " FROM repositories WHERE " + column + " NOT NULL",
      [&](const storage::DatabaseRow& row) { commit = ObjectId::from_hex(row.get_bytes(0)); });
  return commit;
}

void merge_negatives_and_snapshots(storage::Database& shard, std::int64_t repository,
                                   RepositoryWriter& writer) {
  if (const auto tip = read_commit_column(shard, "easy_commit");
      tip && !writer.has_easy_negatives(tip)) {
    const auto time =
        shard.query_integer("SELECT committed FROM functions WHERE fix IS NULL LIMIT 1");
    writer.replace_easy_negatives({.id = tip, .time = time.value_or(0)},
                                  [&](const auto& add_sample) {
                                    for_each_function(shard, repository, TextMode::included,
                                                      [&](const StoredFunction& function) {
                                                        if (function.fix == 0)
                                                          add_sample(function.sample);
                                                      });
                                  });
  }
  if (const auto tip = read_commit_column(shard, "snapshot_commit");
      tip && !writer.has_snapshots(tip)) {
    writer.replace_snapshots(tip, read_snapshots(shard, repository));
  }
}

}  // namespace

void initialize_shard(storage::Database& shard, const std::filesystem::path& corpus,
                      const std::string& name) {
  shard.execute_statement("ATTACH ? AS whole", absolute(corpus).string());
  shard.run_read_transaction([&] {
    shard.execute_statement(
        std::string("INSERT INTO repositories SELECT * FROM whole.repositories WHERE ") +
            repository_name_condition,
        name);
    shard.execute_script(R"(
      INSERT INTO fixes SELECT * FROM whole.fixes
        WHERE repository IN (SELECT id FROM main.repositories);
      INSERT INTO functions SELECT * FROM whole.functions
        WHERE repository IN (SELECT id FROM main.repositories) AND fix > 0)");
  });
  shard.execute_statement("DETACH whole");
}

void merge_shard(storage::Database& shard, storage::Database& corpus) {
  for (const auto& repository : read_repositories(shard)) {
    RepositoryWriter writer(corpus, repository.name, repository.directory);
    merge_fixes(shard, repository.id, writer);
    merge_negatives_and_snapshots(shard, repository.id, writer);
  }
  corpus.run_write_transaction([&] {
    shard.for_each_row("SELECT repository, commit_id, reason FROM unmined", [&](const auto& row) {
      record_unmined_commit(corpus, row.get_text(0), row.get_text(1), row.get_text(2));
    });
  });
}

}  // namespace vulnlore::store
