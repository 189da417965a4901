#include "app/report/corpus_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>

#include "app/report/representation_cells.hpp"
#include "base/date.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

using Count = std::uint64_t;

std::string join_values(const std::set<std::string>& values) {
  return fmt::to_string(fmt::join(values, ";"));
}

std::vector<table::Cell> make_cells(const store::CorpusRow& row) {
  const auto& function = row.function;
  const auto& sample = function.sample;
  const store::StoredFix no_fix;
  const auto& fix = row.fix != nullptr ? *row.fix : no_fix;
  return {
      row.repository.name,
      row.fix != nullptr ? fix.commit.to_hex() : function.revision,
      sample.path,
      sample.name,
      Count{sample.start_line},
      Count{sample.end_line},
      std::string(diff::get_name(function.role)),
      sample.language,
      sample.scope,
      function.revision,
      function.role != diff::SampleRole::easy ? table::Cell(Count{function.pair}) : table::Cell(),
      format_timestamp(function.committed),
      join_values(fix.advisories),
      join_values(fix.cwes),
      join_values(fix.sources),
      row.get_split(),
      sample.text};
}

}  // namespace

void write_corpus_stats(Destination& destination, const commands::CorpusStats& stats) {
  destination.set_columns({"group", "what", "count"});
  for (const auto& [group, name, count] : stats) destination.write_row({group, name, count});
}

void write_audit(Destination& destination, std::span<const dataset::AuditFinding> findings) {
  destination.set_columns({"kind", "by", "what", "count", "example"});
  for (const auto& [kind, basis, description, count, example] : findings)
    destination.write_row({kind, basis, description, count, example});
}

CorpusRowWriter::CorpusRowWriter(Destination& destination,
                                 const commands::CorpusExportOptions& options)
    : destination_(destination) {
  std::vector<std::string> columns = {
      "repository", "commit",   "path", "name", "start_line", "end_line", "role",      "language",
      "scope",      "revision", "pair", "date", "advisory",   "cwe",      "listed_by", "split"};
  if (options.include_source) columns.emplace_back("source");
  columns.emplace_back("kind");
  if (destination.get_format() == Format::table)
    columns.erase(std::ranges::find(columns, "language"), columns.end());
  base_column_count_ = columns.size();
  if (options.matrix_sink == nullptr) append_column_names(options.representations, columns);
  destination.set_columns(std::move(columns));
}

void CorpusRowWriter::write_row(const store::CorpusRow& row,
                                const commands::RepresentationValues& values) {
  auto cells = make_cells(row);
  cells.resize(base_column_count_);
  if (destination_.get_format() != Format::table) {
    cells.back() =
        std::string(syntax::get_kind_name(diff::get_unit_kind(row.function.sample.name)));
  }
  append_cells(values, cells);
  destination_.write_row(std::move(cells));
}

void set_snapshot_columns(Destination& destination) {
  destination.set_columns(
      {"repository", "as_of", "commit", "path", "name", "start_line", "end_line", "fixed_by"});
}

void write_snapshot(Destination& destination, const std::string& repository,
                    const store::Snapshot& snapshot) {
  for (const auto& fixed : snapshot.fixed_later) {
    destination.write_row({repository, format_date(snapshot.as_of), snapshot.commit.to_hex(),
                           fixed.path, fixed.name, Count{fixed.start_line}, Count{fixed.end_line},
                           fixed.fix.to_hex()});
  }
}

}  // namespace vulnlore::report
