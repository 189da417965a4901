#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scan/ranker/ranker.hpp"

namespace vulnlore::ranker {

struct WeightedTerm {
  std::string_view spelling;
  bool is_callee = false;
  float weight = 0;
};

/// Returns the informative terms among `term_indices` that contribute most to the word score,
/// callees first. A repeated index contributes once per occurrence.
std::vector<WeightedTerm> select_top_terms(const Ranker& ranker,
                                           const index::Vocabulary& vocabulary,
                                           std::span<const std::uint32_t> term_indices);

/// Formats `terms` as in "calls memcpy and mentions length, offset".
std::string format_term_phrase(std::span<const WeightedTerm> terms);

}  // namespace vulnlore::ranker
