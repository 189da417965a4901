#include "corpus/store/reader.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace vulnlore::store {
namespace {

std::string make_text_expression(TextMode text_mode) {
  constexpr auto text = "(SELECT text FROM texts WHERE function = id)";
  if (text_mode == TextMode::except_functions) {
    return fmt::format("iif(name IN ('{}', '{}'), {}, '')", syntax::top_level_name,
                       syntax::template_name, text);
  }
  return text_mode == TextMode::included ? text : "''";
}

void select_functions(storage::Database& database, std::int64_t repository, TextMode text_mode,
                      std::string_view sql_condition,
                      const std::function<void(const StoredFunction&)>& visit) {
  const auto sql = fmt::format(
      "SELECT id, role, fix, pair, revision, committed, path, scope, name, language, start_line, "
      "end_line, signature, fingerprint, {} FROM functions WHERE repository = ? AND {}",
      make_text_expression(text_mode), sql_condition);
  const auto visit_row = [&](const storage::DatabaseRow& row) {
    visit({.id = row.get_integer(0),
           .role = diff::parse_sample_role(row.get_bytes(1)),
           .fix = row.get_integer(2),
           .pair = static_cast<std::size_t>(row.get_integer(3)),
           .revision = row.get_text(4),
           .committed = row.get_integer(5),
           .sample = {.path = row.get_text(6),
                      .scope = row.get_text(7),
                      .name = row.get_text(8),
                      .language = row.get_text(9),
                      .start_line = static_cast<std::uint32_t>(row.get_integer(10)),
                      .end_line = static_cast<std::uint32_t>(row.get_integer(11)),
                      .signature = static_cast<std::uint64_t>(row.get_integer(12)),
                      .fingerprint = static_cast<std::uint64_t>(row.get_integer(13)),
                      .text = row.get_text(14)}});
  };
  database.for_each_row(sql, visit_row, repository);
}

constexpr auto pairs_by_date =
    "fix > 0 ORDER BY committed, (SELECT commit_id FROM fixes WHERE fixes.id = fix), id";

void insert_list_values(std::set<std::string>& values, std::string_view list) {
  for (const auto value : split_text(list, ';')) {
    if (!trim_whitespace(value).empty()) values.emplace(trim_whitespace(value));
  }
}

}  // namespace

std::vector<StoredRepository> read_repositories(storage::Database& database) {
  std::vector<StoredRepository> repositories;
  database.for_each_row(
      "SELECT id, name, folder, (SELECT iif(min(split) = max(split), min(split), '') FROM listings "
      "JOIN fixes ON fix = fixes.id WHERE repository = repositories.id AND split != '') "
      "FROM repositories ORDER BY name",
      [&](const storage::DatabaseRow& row) {
        repositories.push_back(
            {row.get_integer(0), row.get_text(1), row.get_text(2), row.get_text(3)});
      });
  return repositories;
}

std::vector<StoredFix> read_fixes(storage::Database& database, std::int64_t repository,
                                  TextMode text_mode) {
  std::vector<StoredFix> fixes;
  std::map<std::int64_t, std::size_t> index_by_fix_id;
  const auto add_metadata_row = [&](const storage::DatabaseRow& row) {
    if (index_by_fix_id.try_emplace(row.get_integer(0), fixes.size()).second) {
      fixes.push_back({{git::ObjectId::from_hex(row.get_bytes(1)), row.get_integer(2)},
                       row.get_integer(0),
                       row.get_text(3)});
    }
    insert_list_values(fixes.back().advisories, row.get_bytes(4));
    insert_list_values(fixes.back().cwes, row.get_bytes(5));
    insert_list_values(fixes.back().sources, row.get_bytes(6));
    insert_list_values(fixes.back().splits, row.get_bytes(7));
  };
  database.for_each_row(
      "SELECT id, commit_id, committed, subject, advisory, cwe, source, split FROM fixes "
      "LEFT JOIN listings ON fix = id WHERE repository = ? ORDER BY committed, commit_id",
      add_metadata_row, repository);

  select_functions(database, repository, text_mode, pairs_by_date,
                   [&](const StoredFunction& function) {
                     const auto entry = index_by_fix_id.find(function.fix);
                     if (entry == index_by_fix_id.end())
                       return;  // Inserted by another process after the previous query.
                     auto& pairs = fixes[entry->second].pairs;
                     if (function.role == diff::SampleRole::positive)
                       pairs.push_back({.before = function.sample});
                     if (function.role == diff::SampleRole::hard && !pairs.empty())
                       pairs.back().after = function.sample;
                   });
  return fixes;
}

std::vector<Snapshot> read_snapshots(storage::Database& database, std::int64_t repository) {
  std::vector<Snapshot> snapshots;
  const auto add_snapshot_row = [&](const storage::DatabaseRow& row) {
    if (snapshots.empty() || snapshots.back().as_of != row.get_integer(0)) {
      snapshots.push_back({row.get_integer(0), git::ObjectId::from_hex(row.get_bytes(1))});
    }
    snapshots.back().fixed_later.push_back({row.get_text(2), row.get_text(3),
                                            static_cast<std::uint32_t>(row.get_integer(4)),
                                            static_cast<std::uint32_t>(row.get_integer(5)),
                                            git::ObjectId::from_hex(row.get_bytes(6))});
  };
  database.for_each_row(
      "SELECT as_of, commit_id, path, name, start_line, end_line, fix_commit FROM snapshots "
      "JOIN fixed_later ON snapshot = id WHERE repository = ? ORDER BY 1, 3, 5, 7",
      add_snapshot_row, repository);
  return snapshots;
}

void for_each_function(storage::Database& database, std::int64_t repository, TextMode text_mode,
                       const std::function<void(const StoredFunction&)>& visit) {
  select_functions(database, repository, text_mode, pairs_by_date, visit);
  select_functions(database, repository, text_mode, "fix IS NULL ORDER BY id", visit);
}

std::map<std::string, std::size_t> read_drop_counts(storage::Database& database) {
  std::map<std::string, std::size_t> drop_counts;
  database.for_each_row(
      "SELECT reason, sum(count) FROM drops GROUP BY reason UNION ALL "
      "SELECT 'commits that could not be read', count(*) FROM unmined HAVING count(*) > 0",
      [&](const storage::DatabaseRow& row) { drop_counts[row.get_text(0)] = row.get_integer(1); });
  return drop_counts;
}

}  // namespace vulnlore::store
