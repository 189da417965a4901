#pragma once

// Maps a function to a feature vector.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/metrics/metrics.hpp"
#include "analysis/metrics/ngrams.hpp"
#include "ml/learners/matrix.hpp"

namespace vulnlore::dataset {

enum class Representation : std::uint8_t { ngrams, metrics };

inline const std::map<std::string, Representation> representation_names = {
    {"ngrams", Representation::ngrams}, {"metrics", Representation::metrics}};

/// Assigns each feature to a matrix column.
class ColumnMap {
 public:
  /// Creates the columns of the metrics representation.
  ColumnMap() = default;
  explicit ColumnMap(std::vector<metrics::Ngram> ngrams);
  /// Restores columns from the result of `get_names`. The column of an n-gram that no current
  /// grammar produces stays empty.
  ColumnMap(Representation representation, std::span<const std::string> names);

  [[nodiscard]] Representation get_representation() const { return representation_; }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<std::string> get_names() const;

  /// N-grams without a column are excluded.
  [[nodiscard]] std::vector<learners::Entry> make_row(
      std::span<const metrics::NgramCount> ngrams) const;
  [[nodiscard]] static std::vector<learners::Entry> make_row(const metrics::Metrics& metrics);
  [[nodiscard]] std::vector<learners::Entry> make_row(const syntax::ParsedFile& source,
                                                      const syntax::Function& function) const;

 private:
  Representation representation_ = Representation::metrics;
  std::vector<metrics::Ngram> ngrams_;
  std::unordered_map<metrics::Ngram, std::uint32_t> column_by_ngram_;
};

}  // namespace vulnlore::dataset
