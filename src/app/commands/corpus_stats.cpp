#include <array>
#include <map>

#include <utility>
#include "app/commands/corpus.hpp"
#include "app/commands/diagnostic_recorder.hpp"
#include "corpus/store/deduplication.hpp"
#include "corpus/store/schema.hpp"

namespace vulnlore::commands {

Result<CorpusStats> compute_corpus_stats(const CorpusStatsOptions& options) {
  DiagnosticRecorder recorder;
  using diff::SampleRole;
  auto database = store::open_corpus(options.corpus, storage::Database::Access::open_existing);
  using RoleCounts = std::array<std::size_t, 3>;
  RoleCounts total_counts{};
  std::map<std::string, RoleCounts> counts_by_group;
  auto drops = store::for_each_corpus_row(
      database, store::TextMode::excluded, [&](const store::CorpusRow& row) {
        const auto role = static_cast<std::size_t>(row.function.role);
        ++total_counts[role];
        ++counts_by_group["language " + row.function.sample.language][role];
        if (const auto split = row.get_split(); !split.empty())
          ++counts_by_group["split " + split][role];
      });
  drops.merge(store::read_drop_counts(database));

  CorpusStats stats;
  const auto add_roles = [&](const std::string& group, const RoleCounts& counts) {
    for (const auto role : {SampleRole::positive, SampleRole::hard, SampleRole::easy})
      stats.emplace_back(group, std::string(diff::get_name(role)),
                         counts[std::to_underlying(role)]);
  };
  for (const std::string table : {"repositories", "fixes", "snapshots"})
    stats.emplace_back("corpus", table,
                       database.query_integer("SELECT count(*) FROM " + table).value_or(0));
  add_roles("corpus", total_counts);
  for (const auto& [group, counts] : counts_by_group) add_roles(group, counts);
  for (const auto& [reason, count] : drops)
    stats.emplace_back("dropped", std::string(reason), count);
  return recorder.make_result(std::move(stats));
}

}  // namespace vulnlore::commands
