#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "corpus/dataset/examples.hpp"

namespace vulnlore::dataset {

/// Number of negatives per positive.
struct SamplingRatio {
  double hard = 1;
  double easy = 0;
};

/// Parses "positive:hard:easy", such as "1:1:15".
SamplingRatio parse_ratio(std::string_view text);
std::string format_ratio(SamplingRatio ratio);

/// Returns all positives in `pool` plus negatives sampled at `ratio`. For a fixed `seed`, a larger
/// ratio yields a superset. Throws if `pool` has too few negatives, except that `ratio.hard <= 1`
/// is clamped to the available count, because some fixed versions are always dropped as conflicts.
RowIndices sample_negatives(std::span<const Example> examples, const RowIndices& pool,
                            SamplingRatio ratio, std::uint64_t seed);

/// Returns at most `max_row_count` of `rows`, stratified by role.
RowIndices subsample_rows(std::span<const Example> examples, const RowIndices& rows,
                          std::size_t max_row_count, std::uint64_t seed);

/// `time` holds out the latest fixes. Easy negatives all have the mining date, so `time` assigns
/// them randomly.
enum class SplitMethod : std::uint8_t { random, project, time };

inline const std::map<std::string, SplitMethod> split_method_names = {
    {"random", SplitMethod::random},
    {"project", SplitMethod::project},
    {"time", SplitMethod::time}};

/// Returns the fold index of each row, for five folds with similar positive counts.
std::vector<std::uint8_t> assign_folds(std::span<const Example> examples, const RowIndices& rows,
                                       SplitMethod method, std::uint64_t seed);

struct Holdout {
  RowIndices training;
  RowIndices test;
};

/// Splits `rows` 85:15. Throws if either set has no positive.
Holdout split_holdout(std::span<const Example> examples, const RowIndices& rows, SplitMethod method,
                      std::uint64_t seed);

}  // namespace vulnlore::dataset
