#include "corpus/dataset/feature_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "base/hash.hpp"
#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/storage/binary.hpp"
#include "source/syntax/fragment.hpp"

namespace vulnlore::dataset {
namespace {

constexpr std::size_t rows_per_chunk = 1'024;
/// Increment when a metric, an n-gram or the layout of `Chunk` changes.
constexpr int cache_version = 2;

template <class T>
std::uint64_t hash_values(std::span<const T> values) {
  return hash_bytes({reinterpret_cast<const char*>(values.data()), values.size_bytes()}) | 1U;
}

}  // namespace

struct FeatureStore::Chunk {
  static constexpr std::uint64_t max_packed_count = 255;
  /// A count above `max_packed_count` is split across consecutive entries.
  struct PackedCount {
    std::uint32_t ngram_index : 24;
    std::uint32_t count : 8;
  };

  Chunk() = default;

  Chunk(std::span<const Example> examples, std::span<const std::string> texts) {
    std::unordered_map<metrics::Ngram, std::uint32_t> ngram_indices;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const auto source = syntax::parse_fragment(texts[i], *examples[i].language);
      const auto ngram_counts = source ? metrics::count_ngrams(*source, source->functions.front())
                                       : std::vector<metrics::NgramCount>();
      metrics.push_back(source ? metrics::compute_metrics(*source, source->functions.front())
                               : metrics::Metrics());
      ngram_identities.push_back(source ? hash_values(std::span(ngram_counts)) : 0);
      for (auto [ngram, count] : ngram_counts) {
        const auto [entry, is_new] = ngram_indices.try_emplace(ngram, ngrams.size());
        if (is_new) ngrams.push_back(ngram);
        for (; count > 0; count -= packed.back().count) {
          packed.push_back(PackedCount(entry->second, std::min(count, max_packed_count)));
        }
      }
      ends.push_back(packed.size());
    }
    packed.shrink_to_fit();
  }

  void fields(auto& io) { io(ngrams, packed, ends, ngram_identities, metrics); }

  std::vector<metrics::Ngram> ngrams;
  std::vector<PackedCount> packed;
  std::vector<std::uint32_t> ends = {0};
  std::vector<std::uint64_t> ngram_identities;
  std::vector<metrics::Metrics> metrics;
};

FeatureStore::FeatureStore(storage::Database& corpus, std::vector<Example> examples,
                           storage::Cache& cache)
    : examples_(std::move(examples)),
      chunks_((examples_.size() + rows_per_chunk - 1) / rows_per_chunk) {
  Progress progress("Reading functions", examples_.size());
  const auto numbering = metrics::hash_ngram_numbering();
  std::mutex corpus_mutex;
  run_in_parallel(chunks_.size(), [&](std::size_t index) {
    const auto remaining = std::span(examples_).subspan(index * rows_per_chunk);
    const auto chunk_examples = remaining.first(std::min(rows_per_chunk, remaining.size()));
    std::vector<std::string> texts;
    {
      const std::scoped_lock lock(corpus_mutex);
      corpus.run_read_transaction([&] {
        for (const auto& example : chunk_examples)
          texts.push_back(read_example_text(corpus, example));
      });
    }
    auto hash = numbering;
    for (std::size_t i = 0; i < chunk_examples.size(); ++i) {
      hash = hash_bytes(texts[i], hash_bytes(chunk_examples[i].language->extensions, hash));
    }
    const auto key = fmt::format("representations/{}/{:x}", cache_version, hash);
    if (const auto bytes = cache.find(key)) {
      chunks_[index] = storage::from_bytes<Chunk>(*bytes);
    } else {
      chunks_[index] = Chunk(chunk_examples, texts);
      cache.store(key, storage::to_bytes(chunks_[index]));
      cache.flush();
    }
    progress.advance(chunk_examples.size());
  });
}

FeatureStore::~FeatureStore() = default;

std::uint64_t FeatureStore::get_identity(std::uint32_t row, Representation representation) const {
  const auto ngram_identity = chunks_[row / rows_per_chunk].ngram_identities[row % rows_per_chunk];
  if (ngram_identity == 0 || representation == Representation::ngrams) return ngram_identity;
  return hash_values<double>(get_metrics(row).values);
}

std::vector<metrics::NgramCount> FeatureStore::get_ngrams(std::uint32_t row) const {
  const auto& chunk = chunks_[row / rows_per_chunk];
  const auto begin = chunk.ends[row % rows_per_chunk];
  const auto size = chunk.ends[row % rows_per_chunk + 1] - begin;
  std::vector<metrics::NgramCount> counts;
  counts.reserve(size);
  for (const auto packed : std::span(chunk.packed).subspan(begin, size)) {
    const auto ngram = chunk.ngrams[packed.ngram_index];
    if (counts.empty() || counts.back().ngram != ngram) counts.push_back({ngram, 0});
    counts.back().count += packed.count;
  }
  return counts;
}

const metrics::Metrics& FeatureStore::get_metrics(std::uint32_t row) const {
  return chunks_[row / rows_per_chunk].metrics[row % rows_per_chunk];
}

ColumnMap FeatureStore::make_columns(const RowIndices& rows, Representation representation) const {
  if (representation == Representation::metrics) return {};
  std::unordered_set<metrics::Ngram> seen;
  for (const auto row : rows) {
    for (const auto& entry : get_ngrams(row)) seen.insert(entry.ngram);
  }
  std::vector<metrics::Ngram> sorted(seen.begin(), seen.end());
  std::ranges::sort(sorted);
  return ColumnMap(std::move(sorted));
}

learners::Dataset FeatureStore::make_dataset(std::span<const std::uint32_t> rows,
                                             const ColumnMap& columns) const {
  learners::Dataset data{learners::SparseMatrix(columns.size())};
  const bool is_metrics = columns.get_representation() == Representation::metrics;
  for (const auto row : rows) {
    data.rows.add_row(is_metrics ? ColumnMap::make_row(get_metrics(row))
                                 : columns.make_row(get_ngrams(row)));
    data.targets.add_target(examples_[row].is_positive(), 1);
  }
  return data;
}

std::vector<float> FeatureStore::predict_margins(const learners::Model& model,
                                                 const RowIndices& rows,
                                                 const ColumnMap& columns) const {
  std::vector<float> margins(rows.size());
  run_in_parallel((rows.size() + rows_per_chunk - 1) / rows_per_chunk, [&](std::size_t index) {
    const auto remaining = std::span(rows).subspan(index * rows_per_chunk);
    const auto batch =
        make_dataset(remaining.first(std::min(rows_per_chunk, remaining.size())), columns);
    std::ranges::copy(learners::compute_margins(model, batch.rows),
                      &margins[index * rows_per_chunk]);
  });
  return margins;
}

}  // namespace vulnlore::dataset
