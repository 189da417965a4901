#include "corpus/store/writer.hpp"

#include <set>
#include <tuple>

namespace vulnlore::store {

RepositoryWriter::RepositoryWriter(storage::Database& database, const std::string& name,
                                   const std::filesystem::path& directory)
    : database_(database), name_(name) {
  database_.run_write_transaction([&] {
    const auto known = database_.query_integer(
        std::string("SELECT id FROM repositories WHERE ") + repository_name_condition, name);
    id_ = known ? *known
                : *database_.query_integer(
                      "INSERT INTO repositories (name, folder) VALUES (?, '') RETURNING id", name);
    database_.execute_statement(
        "UPDATE repositories SET folder = ?1 WHERE id = ?2 AND ?1 NOT IN ('', folder)",
        directory.string(), id_);
  });
}

void RepositoryWriter::insert_function(const diff::FunctionSample& sample, diff::SampleRole role,
                                       const std::string& revision, Timestamp committed, auto fix,
                                       auto pair) {
  database_.execute_statement(
      "INSERT INTO functions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id_, fix,
      pair, diff::get_name(role), revision, committed, sample.path, sample.scope, sample.name,
      sample.language, sample.start_line, sample.end_line, sample.signature, sample.fingerprint);
  database_.execute_statement("INSERT INTO texts VALUES (last_insert_rowid(), ?)", sample.text);
}

void RepositoryWriter::delete_functions(auto fix) {
  database_.execute_statement(
      "DELETE FROM texts WHERE function IN (SELECT id FROM functions WHERE repository = ? AND fix "
      "IS ?)",
      id_, fix);
  database_.execute_statement("DELETE FROM functions WHERE repository = ? AND fix IS ?", id_, fix);
}

bool RepositoryWriter::has_fix(const git::ObjectId& commit) const {
  return database_.query_integer(
             "SELECT is_whole FROM fixes WHERE repository = ? AND commit_id = ?", id_,
             commit.to_hex()) == 1;
}

void RepositoryWriter::insert_fix(const diff::CommitChanges& changes) {
  const auto& commit = changes.commit;
  const auto fix = *database_.query_integer(
      "INSERT INTO fixes VALUES (NULL, ?, ?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET is_whole = excluded.is_whole RETURNING id",
      id_, commit.id.to_hex(), commit.time, commit.get_subject(), changes.missing_files.empty());
  delete_functions(fix);
  database_.execute_statement("DELETE FROM drops WHERE fix = ?", fix);
  for (std::size_t pair = 0; pair < changes.pairs.size(); ++pair) {
    const auto& [before, after] = changes.pairs[pair];
    insert_function(before, diff::SampleRole::positive, commit.parents.front().to_hex(),
                    commit.time, fix, pair);
    insert_function(after, diff::SampleRole::hard, commit.id.to_hex(), commit.time, fix, pair);
  }
  for (const auto& [reason, count] : changes.drop_counts) {
    database_.execute_statement("INSERT INTO drops VALUES (?, ?, ?)", fix, reason, count);
  }
}

void RepositoryWriter::add_fixes(std::span<const MinedFix> fixes) {
  if (fixes.empty()) return;
  database_.run_write_transaction([&] {
    for (const auto& [changes, metadata_entries] : fixes) {
      insert_fix(changes);
      insert_metadata(changes.commit.id, metadata_entries);
    }
    database_.execute_statement("UPDATE repositories SET snapshot_commit = NULL WHERE id = ?", id_);
  });
}

void RepositoryWriter::add_imported_fixes(std::span<const ImportedFix> fixes) {
  database_.run_write_transaction([&] {
    for (const auto& imported_fix : fixes) {
      const auto commit = imported_fix.commit.to_hex();
      const auto fix = *database_.query_integer(
          "INSERT INTO fixes VALUES (NULL, ?, ?, ?, '', 0) "
          "ON CONFLICT DO UPDATE SET is_whole = is_whole RETURNING id",
          id_, commit, imported_fix.time);
      std::set<std::tuple<bool, std::string, std::uint64_t>> known;
      std::int64_t pair = 0;
      const auto record_stored_function = [&](const storage::DatabaseRow& row) {
        known.emplace(row.get_integer(0) != 0, row.get_text(1), row.get_integer(2));
        pair += row.get_integer(0);
      };
      database_.for_each_row(
          "SELECT role = 'positive', name, fingerprint FROM functions WHERE repository = ? AND fix "
          "= ?",
          record_stored_function, id_, fix);
      for (const auto& [before, after] : imported_fix.pairs) {
        if (!known.emplace(true, before.name, before.fingerprint).second) continue;
        insert_function(before, diff::SampleRole::positive, "", imported_fix.time, fix, pair);
        if (!after.text.empty())
          insert_function(after, diff::SampleRole::hard, commit, imported_fix.time, fix, pair);
        ++pair;
      }
      for (const auto& other : imported_fix.easy_negatives) {
        if (!known.emplace(false, other.name, other.fingerprint).second) continue;
        insert_function(other, diff::SampleRole::easy, "", imported_fix.time, fix, std::nullopt);
      }
      insert_metadata(imported_fix.commit, imported_fix.metadata_entries);
    }
  });
}

void RepositoryWriter::add_metadata(const git::ObjectId& commit,
                                    std::span<const FixMetadata> metadata_entries) {
  database_.run_write_transaction([&] { insert_metadata(commit, metadata_entries); });
}

void RepositoryWriter::insert_metadata(const git::ObjectId& commit,
                                       std::span<const FixMetadata> metadata_entries) {
  for (const auto& [advisory, cwe, source, split] : metadata_entries) {
    database_.execute_statement(
        "INSERT INTO listings SELECT id, ?, ?, ?, ? FROM fixes WHERE repository = ? AND commit_id "
        "= ? "
        "ON CONFLICT DO UPDATE SET split = excluded.split WHERE excluded.split NOT IN ('', split)",
        advisory, cwe, source, split, id_, commit.to_hex());
  }
  database_.execute_statement(
      "DELETE FROM unmined WHERE repository = ? AND ? LIKE commit_id || '%'", name_,
      commit.to_hex());
}

bool RepositoryWriter::has_easy_negatives(const git::ObjectId& tip) const {
  return database_.query_integer("SELECT easy_commit = ? FROM repositories WHERE id = ?",
                                 tip.to_hex(), id_) == 1;
}

void RepositoryWriter::replace_easy_negatives(
    const git::Commit& tip, const std::function<void(const AddSample&)>& produce_samples) {
  const auto revision = tip.id.to_hex();
  database_.run_write_transaction([&] {
    delete_functions(std::nullopt);
    produce_samples([&](const diff::FunctionSample& sample) {
      insert_function(sample, diff::SampleRole::easy, revision, tip.time, std::nullopt,
                      std::nullopt);
    });
    database_.execute_statement("UPDATE repositories SET easy_commit = ? WHERE id = ?", revision,
                                id_);
  });
}

bool RepositoryWriter::has_snapshots(const git::ObjectId& tip) const {
  return database_.query_integer("SELECT snapshot_commit = ? FROM repositories WHERE id = ?",
                                 tip.to_hex(), id_) == 1;
}

void RepositoryWriter::replace_snapshots(const git::ObjectId& tip,
                                         std::span<const Snapshot> snapshots) {
  database_.run_write_transaction([&] {
    database_.execute_statement(
        "DELETE FROM fixed_later WHERE snapshot IN (SELECT id FROM snapshots WHERE repository = ?)",
        id_);
    database_.execute_statement("DELETE FROM snapshots WHERE repository = ?", id_);
    for (const auto& snapshot : snapshots) {
      const auto id =
          *database_.query_integer("INSERT INTO snapshots VALUES (NULL, ?, ?, ?) RETURNING id", id_,
                                   snapshot.as_of, snapshot.commit.to_hex());
      for (const auto& fixed : snapshot.fixed_later) {
        database_.execute_statement("INSERT INTO fixed_later VALUES (?, ?, ?, ?, ?, ?)", id,
                                    fixed.fix.to_hex(), fixed.path, fixed.name, fixed.start_line,
                                    fixed.end_line);
      }
    }
    database_.execute_statement("UPDATE repositories SET snapshot_commit = ? WHERE id = ?",
                                tip.to_hex(), id_);
  });
}

void record_unmined_commit(storage::Database& database, const std::string& repository,
                           const std::string& commit, const std::string& reason) {
  database.execute_statement("REPLACE INTO unmined VALUES (?, ?, ?)", repository, commit, reason);
}

}  // namespace vulnlore::store
