#pragma once

// SQLite wrapper whose errors include the file path.

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/error.hpp"
#include "base/handle.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace vulnlore::storage {

class DatabaseError : public Error {
 public:
  DatabaseError(const std::filesystem::path& file, const std::string& message, bool corrupt)
      : Error(file, message), is_corrupt(corrupt) {}

  /// True if the file is corrupt or not a database; false if it is locked or the disk is full.
  bool is_corrupt;
};

/// Binds `bytes` as a BLOB. A plain string binds as TEXT.
struct Blob {
  std::string_view bytes;
};

/// The current row of a query. Returned views are valid until the next row.
class DatabaseRow {
 public:
  explicit DatabaseRow(sqlite3_stmt* statement) : statement_(statement) {}
  [[nodiscard]] std::int64_t get_integer(int column) const;
  [[nodiscard]] std::string_view get_bytes(int column) const;
  [[nodiscard]] std::string get_text(int column) const { return std::string(get_bytes(column)); }

 private:
  sqlite3_stmt* statement_;
};

/// Not thread-safe.
class Database {
 public:
  enum class Access { open_existing, create };
  using RowHandler = std::function<void(const DatabaseRow&)>;

  Database(std::filesystem::path file, Access access);

  /// `sql` may contain several statements, but no parameters.
  void execute_script(const std::string& sql);
  /// Commits the writes of `operation` atomically, or rolls back if it throws.
  void run_write_transaction(const std::function<void()>& operation) {
    run_transaction("BEGIN IMMEDIATE", operation);
  }
  /// The queries in `operation` read one consistent snapshot despite concurrent writers.
  void run_read_transaction(const std::function<void()>& operation) {
    run_transaction("BEGIN", operation);
  }

  void for_each_row(const std::string& sql, const RowHandler& on_row, const auto&... parameters) {
    auto* statement = prepare_statement(sql);
    [[maybe_unused]] int index = 0;
    (bind_parameter(statement, ++index, parameters), ...);
    step_rows(statement, on_row);
  }

  void execute_statement(const std::string& sql, const auto&... parameters) {
    for_each_row(sql, {}, parameters...);
  }

  /// Returns the first column of the last row, or nullopt for an empty result.
  std::optional<std::int64_t> query_integer(const std::string& sql, const auto&... parameters) {
    std::optional<std::int64_t> value;
    for_each_row(sql, [&](const DatabaseRow& row) { value = row.get_integer(0); }, parameters...);
    return value;
  }

 private:
  static void close_connection(sqlite3* connection);
  static void finalize_statement(sqlite3_stmt* statement);
  static void bind_integer(sqlite3_stmt* statement, int index, std::int64_t value);
  static void bind_parameter(sqlite3_stmt* statement, int index, std::string_view text);
  static void bind_parameter(sqlite3_stmt* statement, int index, Blob blob);
  static void bind_parameter(sqlite3_stmt* statement, int index, std::nullopt_t null);
  static void bind_parameter(sqlite3_stmt* statement, int index, std::integral auto value) {
    bind_integer(statement, index, static_cast<std::int64_t>(value));
  }

  void run_transaction(const std::string& begin_sql, const std::function<void()>& operation);
  sqlite3_stmt* prepare_statement(const std::string& sql);
  void step_rows(sqlite3_stmt* statement, const RowHandler& on_row);
  void check_result(int code) const;

  std::filesystem::path file_;
  Handle<sqlite3, close_connection> connection_;
  std::unordered_map<std::string, Handle<sqlite3_stmt, finalize_statement>> statements_;
};

}  // namespace vulnlore::storage
