#pragma once

// Different functions can map to the same feature vector, so duplicates and conflicts are computed
// per representation.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "corpus/dataset/feature_store.hpp"

namespace vulnlore::dataset {

enum class RowStatus : std::uint8_t { kept, unparsed, unchanged_by_fix, duplicate, conflict };

/// Returns the label for a count of rows with `status`.
std::string_view describe_row_status(RowStatus status);

/// Drops both versions of a function whose fix leaves its identity unchanged. Among the remaining
/// rows with equal identity, keeps the first positive, else the first hard negative, else the first
/// easy negative. Identity 0 denotes a text that contains no function.
std::vector<RowStatus> compute_row_statuses(std::span<const Example> examples,
                                            std::span<const std::uint64_t> identities);

std::vector<std::uint64_t> compute_identities(const FeatureStore& features,
                                              Representation representation);

/// Returns the indices of the rows with status `RowStatus::kept`.
RowIndices select_distinct_rows(const FeatureStore& features, Representation representation);

}  // namespace vulnlore::dataset
