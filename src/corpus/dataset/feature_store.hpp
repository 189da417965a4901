#pragma once

// N-gram and metric features of a list of examples, packed so that millions of rows fit in memory.
// Feature matrices are built from the packed rows in batches.

#include <cstdint>
#include <span>
#include <vector>

#include "base/storage/cache.hpp"
#include "corpus/dataset/examples.hpp"
#include "corpus/dataset/representation.hpp"
#include "ml/learners/dataset.hpp"
#include "ml/learners/model.hpp"

namespace vulnlore::dataset {

/// Const member functions are thread-safe.
class FeatureStore {
 public:
  /// Parses the texts of `examples` in parallel, except for chunks found in `cache`.
  FeatureStore(storage::Database& corpus, std::vector<Example> examples, storage::Cache& cache);
  ~FeatureStore();

  [[nodiscard]] std::span<const Example> get_examples() const { return examples_; }

  /// Returns a hash of the row's feature vector in `representation`; 0 if its text has no function.
  [[nodiscard]] std::uint64_t get_identity(std::uint32_t row, Representation representation) const;
  [[nodiscard]] std::vector<metrics::NgramCount> get_ngrams(std::uint32_t row) const;
  [[nodiscard]] const metrics::Metrics& get_metrics(std::uint32_t row) const;

  /// For the n-gram representation, the columns are the n-grams that occur in `rows`.
  [[nodiscard]] ColumnMap make_columns(const RowIndices& rows, Representation representation) const;
  [[nodiscard]] learners::Dataset make_dataset(std::span<const std::uint32_t> rows,
                                               const ColumnMap& columns) const;
  /// Predicts in batches, so at most 1,024 rows per thread are stored as a matrix.
  [[nodiscard]] std::vector<float> predict_margins(const learners::Model& model,
                                                   const RowIndices& rows,
                                                   const ColumnMap& columns) const;

 private:
  struct Chunk;

  std::vector<Example> examples_;
  std::vector<Chunk> chunks_;
};

}  // namespace vulnlore::dataset
