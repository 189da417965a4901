
#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>
#include "app/commands/corpus.hpp"
#include "app/commands/diagnostic_recorder.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"
#include "corpus/dataset/row_deduplication.hpp"
#include "corpus/store/deduplication.hpp"
#include "corpus/store/schema.hpp"

namespace vulnlore::commands {
namespace {

bool is_role_selected(const CorpusExportOptions& options, diff::SampleRole role) {
  return options.roles.empty() || std::ranges::contains(options.roles, diff::get_name(role));
}

/// Loads metrics and n-grams. Rows are deduplicated across all splits to prevent leakage.
class RepresentationLoader {
 public:
  RepresentationLoader(storage::Database& database, const CorpusExportOptions& options)
      : representations_(options.representations),
        matrix_sink_(options.matrix_sink),
        cache_(!options.no_cache),
        features_(database, read_selected_examples(database, options), cache_) {
    const auto examples = features_.get_examples();
    for (std::uint32_t row = 0; row < examples.size(); ++row) rows_[examples[row].id] = row;
    for (const auto& [name, representation] : dataset::representation_names) {
      const bool is_metrics = representation == dataset::Representation::metrics;
      if (!(is_metrics ? representations_.metrics : representations_.ngrams)) continue;
      const auto statuses = dataset::compute_row_statuses(
          examples, dataset::compute_identities(features_, representation));
      for (std::size_t row = 0; row < examples.size(); ++row) {
        const bool is_kept = options.keep_duplicates ? statuses[row] != dataset::RowStatus::unparsed
                                                     : statuses[row] == dataset::RowStatus::kept;
        if (!is_kept && rows_.erase(examples[row].id) > 0) ++drop_counts_[statuses[row]];
      }
    }
  }

  /// Returns nullopt if `function_id` was dropped as a duplicate or as unparsed.
  std::optional<RepresentationValues> load_values(std::int64_t function_id) {
    const auto found = rows_.find(function_id);
    if (found == rows_.end()) return std::nullopt;
    RepresentationValues values;
    if (matrix_sink_ != nullptr) {
      matrix_rows_.push_back(found->second);
      return values;
    }
    if (representations_.metrics) values.metrics = features_.get_metrics(found->second);
    if (representations_.ngrams)
      values.ngrams.emplace(std::from_range, features_.get_ngrams(found->second));
    return values;
  }

  void finish() const {
    using enum dataset::Representation;
    if (matrix_sink_ != nullptr) {
      matrix_sink_->set_matrix(features_, matrix_rows_,
                               representations_.metrics ? metrics : ngrams);
    }
    for (const auto& [status, count] : drop_counts_) {
      log_info(fmt::format("Left out {}: {}", format_count(count, "row"),
                           dataset::describe_row_status(status)));
    }
  }

 private:
  /// Easy negatives, the large majority, never displace another row, so skipping them is safe.
  static std::vector<dataset::Example> read_selected_examples(storage::Database& database,
                                                              const CorpusExportOptions& options) {
    auto examples = dataset::read_examples(database, {});
    if (!is_role_selected(options, diff::SampleRole::easy)) {
      std::erase_if(examples, [](auto& example) { return example.role == diff::SampleRole::easy; });
    }
    return examples;
  }

  RepresentationSelection representations_;
  MatrixSink* matrix_sink_;
  dataset::RowIndices matrix_rows_;
  storage::Cache cache_;
  dataset::FeatureStore features_;
  std::unordered_map<std::int64_t, std::uint32_t> rows_;
  std::map<dataset::RowStatus, std::size_t> drop_counts_;
};

}  // namespace

Result<std::size_t> export_corpus(const CorpusExportOptions& options,
                                  const CorpusRowHandler& on_row) {
  DiagnosticRecorder recorder;
  auto database = store::open_corpus(options.corpus, storage::Database::Access::open_existing);
  std::optional<RepresentationLoader> loader;
  if (options.representations.metrics || options.representations.ngrams)
    loader.emplace(database, options);

  const dataset::ExampleFilter filter{.split = options.split, .units = syntax::Units::all};
  const auto text_mode =
      options.include_source ? store::TextMode::included : store::TextMode::excluded;
  std::size_t row_count = 0;
  store::for_each_corpus_row(database, text_mode, [&](const store::CorpusRow& row) {
    if (!is_role_selected(options, row.function.role) || !filter.matches_row(row)) return;
    const auto values = loader ? loader->load_values(row.function.id) : RepresentationValues();
    if (!values) return;
    on_row(row, *values);
    ++row_count;
  });
  if (loader) loader->finish();
  return recorder.make_result(row_count);
}

Result<std::size_t> export_snapshots(const CorpusExportOptions& options,
                                     const SnapshotHandler& on_snapshot) {
  DiagnosticRecorder recorder;
  auto database = store::open_corpus(options.corpus, storage::Database::Access::open_existing);
  std::size_t snapshot_count = 0;
  for (const auto& repository : store::read_repositories(database)) {
    if (!options.split.empty() && repository.split != to_lower(options.split)) continue;
    for (const auto& snapshot : store::read_snapshots(database, repository.id)) {
      on_snapshot(repository.name, snapshot);
      ++snapshot_count;
    }
  }
  return recorder.make_result(snapshot_count);
}

}  // namespace vulnlore::commands
