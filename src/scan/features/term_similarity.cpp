#include "scan/features/term_similarity.hpp"

#include <cmath>
#include <numeric>

namespace vulnlore::features {
namespace {

constexpr unsigned bucket_bits = 18;

std::size_t get_bucket(index::TermHash term) { return term >> (32 - bucket_bits); }

}  // namespace

TermSimilarity::TermSimilarity(const Features& features)
    : terms_(features.terms), idf_(std::size_t{1} << bucket_bits) {
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    for (const auto term : terms_[i]) ++idf_[get_bucket(term)];
  }
  for (auto& idf : idf_) {
    if (idf > 0) idf = std::log(1 + static_cast<float>(terms_.size()) / idf);
  }
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    float sum_of_squares = 1;
    for (const auto term : terms_[i])
      sum_of_squares += idf_[get_bucket(term)] * idf_[get_bucket(term)];
    inverse_norms_.push_back(1 / std::sqrt(sum_of_squares));
  }
}

Values TermSimilarity::compute_mean_idf() const {
  Values values;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    values.push_back(1 / inverse_norms_[i] / std::sqrt(1.0F + terms_[i].size()) /
                     std::log(2.0F + terms_.size()));
  }
  return values;
}

Values TermSimilarity::compute_centroid_similarity(const Values& weights) const {
  const auto total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  Values scores(weights.size());
  if (total <= 0) return scores;
  const auto get_excess_weight = [&](std::size_t i) {
    return weights[i] / total - 1.0F / weights.size();
  };

  Values centroid(idf_.size());
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const float coefficient = get_excess_weight(i) * inverse_norms_[i];
    for (const auto term : terms_[i]) centroid[get_bucket(term)] += coefficient;
  }
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    for (const auto term : terms_[i]) {
      scores[i] += centroid[get_bucket(term)] * idf_[get_bucket(term)] * idf_[get_bucket(term)];
    }
    scores[i] *= inverse_norms_[i];
  }
  return scores;
}

}  // namespace vulnlore::features
