#include "corpus/store/schema.hpp"

#include <fmt/format.h>

#include "base/storage/format_version.hpp"

namespace vulnlore::store {
namespace {

namespace fs = std::filesystem;

/// SQLite `application_id` of a corpus file: ASCII "VLCO".
constexpr std::int64_t application_id = 0x564C434F;
constexpr std::int64_t format_version = 1;

constexpr auto schema_sql = R"(
  CREATE TABLE repositories (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    folder TEXT NOT NULL,              -- where it was last mined
    easy_commit TEXT,                  -- set once its easy negatives are stored
    snapshot_commit TEXT               -- set while its snapshots reflect all of its fixes
  );
  CREATE TABLE fixes (
    id INTEGER PRIMARY KEY,
    repository INTEGER NOT NULL REFERENCES repositories,
    commit_id TEXT NOT NULL,
    committed INTEGER NOT NULL,        -- seconds since 1970
    subject TEXT NOT NULL,
    is_whole INTEGER NOT NULL,         -- 0 if the clone lacked a file; it is then mined again
    UNIQUE (repository, commit_id)
  );
  CREATE TABLE listings (
    fix INTEGER NOT NULL REFERENCES fixes,
    advisory TEXT NOT NULL, cwe TEXT NOT NULL, source TEXT NOT NULL, split TEXT NOT NULL,
    PRIMARY KEY (fix, advisory, cwe, source)
  ) WITHOUT ROWID;
  CREATE TABLE drops (
    fix INTEGER NOT NULL REFERENCES fixes,
    reason TEXT NOT NULL, count INTEGER NOT NULL,
    PRIMARY KEY (fix, reason)
  ) WITHOUT ROWID;
  CREATE TABLE unmined (               -- listed commits that could not be read
    repository TEXT NOT NULL, commit_id TEXT NOT NULL, reason TEXT NOT NULL,
    PRIMARY KEY (repository, commit_id)
  ) WITHOUT ROWID;
  CREATE TABLE functions (
    id INTEGER PRIMARY KEY,
    repository INTEGER NOT NULL REFERENCES repositories,
    fix INTEGER REFERENCES fixes,      -- NULL for an easy negative
    pair INTEGER,                      -- shared, within a fix, by a positive and its hard negative
    role TEXT NOT NULL,                -- positive, hard or easy
    revision TEXT NOT NULL,            -- the commit in which the path and the span hold
    committed INTEGER NOT NULL,        -- of the fix, or else of the revision
    path TEXT NOT NULL, scope TEXT NOT NULL, name TEXT NOT NULL, language TEXT NOT NULL,
    start_line INTEGER NOT NULL, end_line INTEGER NOT NULL,
    signature INTEGER NOT NULL, fingerprint INTEGER NOT NULL
  );
  CREATE INDEX functions_by_fix ON functions (repository, fix);
  CREATE TABLE texts (function INTEGER PRIMARY KEY REFERENCES functions, text TEXT NOT NULL);
  CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY,
    repository INTEGER NOT NULL REFERENCES repositories,
    as_of INTEGER NOT NULL, commit_id TEXT NOT NULL
  );
  CREATE TABLE fixed_later (
    snapshot INTEGER NOT NULL REFERENCES snapshots,
    fix_commit TEXT NOT NULL,
    path TEXT NOT NULL, name TEXT NOT NULL, start_line INTEGER NOT NULL, end_line INTEGER NOT NULL
  );
  CREATE INDEX fixed_later_by_snapshot ON fixed_later (snapshot);
)";

void create_schema_if_empty(storage::Database& database) {
  if (database.query_integer("PRAGMA page_count") != 0) return;
  database.run_write_transaction([&] {
    if (database.query_integer("SELECT 1 FROM sqlite_schema"))
      return;  // Created concurrently by another process.
    database.execute_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                        application_id, format_version, schema_sql));
  });
}

}  // namespace

storage::Database open_corpus(const fs::path& file, storage::Database::Access access) {
  const bool exists = fs::exists(file);
  if (!exists && access == storage::Database::Access::open_existing)
    throw Error(file, "no such corpus");
  const auto make_invalid_corpus_error = [&] {
    return Error(file, "not a vulnlore corpus, or a truncated or corrupt one");
  };
  // SQLite treats a one-byte file as empty and zero-fills a truncated last page.
  constexpr std::size_t min_page_size = 512;
  if (exists && (!fs::is_regular_file(file) || fs::file_size(file) % min_page_size != 0)) {
    throw make_invalid_corpus_error();
  }
  try {
    storage::Database database(file, access);
    if (access == storage::Database::Access::create) create_schema_if_empty(database);
    if (database.query_integer("PRAGMA application_id") != application_id ||
        fs::file_size(file) % database.query_integer("PRAGMA page_size").value_or(1) != 0) {
      throw make_invalid_corpus_error();
    }
    const auto version = database.query_integer("PRAGMA user_version").value_or(0);
    with_file_context(file, [&] { storage::check_version("corpus", version, format_version); });
    return database;
  } catch (const storage::DatabaseError& error) {
    if (error.is_corrupt) throw make_invalid_corpus_error();
    throw;
  }
}

}  // namespace vulnlore::store
