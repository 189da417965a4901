#pragma once

// Compact records of the labeled functions in a corpus. Function texts remain in the database.

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "base/date.hpp"
#include "base/storage/database.hpp"
#include "corpus/store/deduplication.hpp"
#include "ml/stats/classification.hpp"

namespace vulnlore::dataset {

using diff::SampleRole;

struct Example {
  std::int64_t id = 0;
  /// Commit timestamp; 0 if unknown.
  Timestamp time = 0;
  /// A positive and its hard negative have the same `fix` and `pair`.
  std::uint32_t fix = 0;
  std::uint32_t pair = 0;
  std::uint32_t project = 0;
  std::uint32_t line_count = 0;
  const syntax::Language* language = nullptr;
  SampleRole role = SampleRole::easy;

  [[nodiscard]] bool is_positive() const { return role == SampleRole::positive; }
  /// Returns a key that is equal for the vulnerable and the fixed version of a function.
  [[nodiscard]] std::uint64_t get_pair_key() const { return std::uint64_t{fix} << 32U | pair; }
};

/// Indices into a list of examples, in ascending order.
using RowIndices = std::vector<std::uint32_t>;

RowIndices make_row_indices(std::span<const Example> examples);

/// Smallest margin that is predicted positive.
constexpr double positive_margin_threshold = std::numeric_limits<double>::min();

/// Ranks `rows` by `margins`. Throws if a margin is NaN.
stats::Ranking rank_by_margin(std::span<const Example> examples, const RowIndices& rows,
                              std::span<const float> margins);

struct ExampleFilter {
  /// Language IDs, such as "java". An empty list selects all languages.
  std::vector<std::string> languages;
  /// Split name. An empty string selects all splits.
  std::string split;
  /// Selected unit kinds. Classifiers and studies use the default, functions only.
  syntax::Units units = syntax::Units::functions;

  [[nodiscard]] bool matches_row(const store::CorpusRow& row) const;
};

Example make_example(const store::CorpusRow& row);

/// Reads the deduplicated rows that match `filter`. Throws if `filter` has an unknown language ID.
std::vector<Example> read_examples(storage::Database& corpus, const ExampleFilter& filter);

std::string read_example_text(storage::Database& corpus, const Example& example);

}  // namespace vulnlore::dataset
