#pragma once

// Matches an advisory's query terms against commit summaries. A linear scan takes milliseconds, so
// there is no inverted index.

#include <array>
#include <span>
#include <vector>

#include "advisory/commit_index/project.hpp"
#include "advisory/locate/query.hpp"

namespace vulnlore::locate {

/// Sums of the weights of the query terms in a change. A term's weight grows with its rarity among
/// commits and among advisories, and is normalized by field length.
struct MatchScores {
  std::array<float, commit_index::field_count> words{};
  std::array<float, commit_index::field_count> names{};
  /// Words and names, each counted once regardless of field and field length.
  float any_field = 0;
  float max_name_weight = 0;
  float files = 0;
  float pairs = 0;
  float mitigations_in_message = 0;
  float mitigations_in_code = 0;
  float versions_in_message = 0;
  float ids_in_message = 0;
  float ids_in_diff = 0;
  float tickets = 0;

  /// Sets each score to the maximum of itself and the same score in `other`.
  void update_maximum(const MatchScores& other);
};

struct TermHit {
  commit_index::CommitPosition commit = 0;
  std::uint32_t query_term = 0;
  commit_index::CommitField field{};
};

class QueryMatches {
 public:
  /// `term_weights[i]`, in [0, 1], is the rarity of `query_terms[i]` among advisories.
  QueryMatches(const commit_index::IndexedProject& project, std::span<const QueryTerm> query_terms,
               std::span<const float> term_weights);

  [[nodiscard]] const MatchScores& get_change_scores(std::size_t change) const {
    return by_change_[change];
  }
  /// Returns the element-wise maximum over all changes.
  [[nodiscard]] const MatchScores& get_max_scores() const { return max_scores_; }

  /// Sorted by commit (newest first), then by query term.
  [[nodiscard]] std::span<const TermHit> get_hits() const { return hits_; }
  [[nodiscard]] std::span<const TermHit> get_commit_hits(commit_index::CommitPosition commit) const;
  [[nodiscard]] std::size_t get_commit_count(std::size_t query_term) const {
    return counts_[query_term].back();
  }
  [[nodiscard]] float get_weight(const TermHit& hit) const {
    return weights_[hit.query_term][static_cast<std::size_t>(hit.field)];
  }

 private:
  void find_hits(const commit_index::CommitIndex& index, std::span<const QueryTerm> query_terms);
  [[nodiscard]] MatchScores compute_scores(const commit_index::IndexedProject& project,
                                           std::span<const QueryTerm> query_terms,
                                           std::span<const TermHit> hits) const;

  std::vector<TermHit> hits_;
  /// Per query term: the number of matching commits in each field, then in any field.
  std::vector<std::array<std::uint32_t, commit_index::field_count + 1>> counts_;
  std::vector<std::array<float, commit_index::field_count + 1>> weights_;
  std::vector<MatchScores> by_change_;
  MatchScores max_scores_;
};

}  // namespace vulnlore::locate
