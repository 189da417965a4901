#include "base/storage/database.hpp"

#include <sqlite3.h>

#include <utility>

namespace vulnlore::storage {

constexpr int busy_timeout_ms = 120'000;

std::int64_t DatabaseRow::get_integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string_view DatabaseRow::get_bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Database::Database(std::filesystem::path file, Access access) : file_(std::move(file)) {
  // Readers also request write access, to roll back the journal of a killed writer. SQLite falls
  // back to read-only access if the file is write-protected.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                    (access == Access::create ? SQLITE_OPEN_CREATE : 0);
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(absolute(file_).c_str(), &connection, flags, nullptr);
  connection_.reset(connection);
  check_result(code);
  sqlite3_busy_timeout(connection, busy_timeout_ms);
  // The file is untrusted: disable every way for its schema to execute SQL.
  for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER,
                            SQLITE_DBCONFIG_ENABLE_VIEW}) {
    sqlite3_db_config(connection, feature, 0, nullptr);
  }
}

void Database::execute_script(const std::string& sql) {
  check_result(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::run_transaction(const std::string& begin_sql,
                               const std::function<void()>& operation) {
  execute_statement(begin_sql);
  try {
    operation();
    execute_statement("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::close_connection(sqlite3* connection) { sqlite3_close_v2(connection); }

void Database::finalize_statement(sqlite3_stmt* statement) { sqlite3_finalize(statement); }

void Database::bind_integer(sqlite3_stmt* statement, int index, std::int64_t value) {
  sqlite3_bind_int64(statement, index, value);
}

void Database::bind_parameter(sqlite3_stmt* statement, int index, std::string_view text) {
  // A null pointer would bind NULL instead of an empty string.
  sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                      SQLITE_UTF8);
}

void Database::bind_parameter(sqlite3_stmt* statement, int index, Blob blob) {
  sqlite3_bind_blob64(statement, index, blob.bytes.data(), blob.bytes.size(), SQLITE_STATIC);
}

void Database::bind_parameter(sqlite3_stmt* statement, int index, std::nullopt_t /*null*/) {
  sqlite3_bind_null(statement, index);
}

sqlite3_stmt* Database::prepare_statement(const std::string& sql) {
  auto& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* prepared = nullptr;
    check_result(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr));
    statement.reset(prepared);
  }
  return statement.get();
}

void Database::step_rows(sqlite3_stmt* statement, const RowHandler& on_row) {
  const Handle<sqlite3_stmt, sqlite3_reset> reset_guard(statement);
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    if (on_row) on_row(DatabaseRow(statement));
  }
  check_result(code);
}

void Database::check_result(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return;
  throw DatabaseError(file_, sqlite3_errmsg(connection_.get()),
                      code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR);
}

}  // namespace vulnlore::storage
