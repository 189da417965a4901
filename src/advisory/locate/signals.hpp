#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "advisory/locate/matching.hpp"
#include "advisory/locate/windows.hpp"

namespace vulnlore::locate {

/// Maps terms that are frequent in advisories to a weight in [0, 1]. Other terms have weight 1.
using TermWeights = std::map<commit_index::Term, float>;

/// Returns the signal names in column order.
const std::vector<std::string>& get_signal_names();

/// Computes the signals of one advisory against the changes of one project.
class FixSearch {
 public:
  FixSearch(const commit_index::IndexedProject& indexed_project, const record::Advisory& advisory,
            const extract::Extraction& extraction, const TermWeights& term_weights);

  /// Writes the signals of `change` to `row`. `no_change` selects the hypothesis that the fix is
  /// absent.
  void fill_row(std::size_t change, std::span<float> row) const;
  static constexpr std::size_t no_change = SIZE_MAX;

  [[nodiscard]] bool mentions_other_product() const;
  /// Returns true if the advisory mentions another product and no function of this project.
  [[nodiscard]] bool is_likely_foreign() const;

  const commit_index::IndexedProject& project;
  const std::vector<QueryTerm> query_terms;
  const QueryMatches matches;
  const ReleaseBounds bounds;

  /// Evidence that the advisory is about the project, independent of any change.
  struct ProjectRelevance {
    bool is_named = false;
    /// The fraction of commits that contain the rarest word of the product name.
    float product_fraction = 0;
    std::size_t name_count = 0;
    std::size_t found_name_count = 0;
    std::size_t file_count = 0;
    std::size_t found_file_count = 0;
  };

 private:
  ProjectRelevance relevance_;
  /// For each untagged version, the time of the first commit that mentions it.
  std::vector<Timestamp> first_mentions_;
};

}  // namespace vulnlore::locate
