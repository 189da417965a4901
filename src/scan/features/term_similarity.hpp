#pragma once

#include "scan/features/aggregation.hpp"

namespace vulnlore::features {

/// Cosine similarity of the functions' term vectors, weighted by inverse document frequency (IDF)
/// in this codebase.
class TermSimilarity {
 public:
  explicit TermSimilarity(const Features& features);

  /// Each function's similarity to the centroid weighted by `weights`, minus its similarity to the
  /// unweighted centroid.
  [[nodiscard]] Values compute_centroid_similarity(const Values& weights) const;
  /// The normalized root mean square IDF of each function's terms, from 0 to about 1.
  [[nodiscard]] Values compute_mean_idf() const;

 private:
  const JaggedArray& terms_;
  /// The inverse document frequency of each term hash bucket.
  Values idf_;
  Values inverse_norms_;
};

}  // namespace vulnlore::features
