#pragma once

// Aggregation of repeated measurements, for all study kinds.

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "app/html/plot.hpp"
#include "app/study/study_kind.hpp"

namespace vulnlore::study {

/// Records that differ only in their cell's seed.
struct RepeatGroup {
  /// The cell's settings and the record's labels.
  StudySettings labels;
  std::size_t repeat_count = 0;
  std::map<std::string, std::vector<double>> values;
};

/// Returns the groups in order of first occurrence.
std::vector<RepeatGroup> group_repeats(std::span<const StudyCell> cells);

/// Renders one row per group: the labels that vary, and the mean ± standard deviation of each of
/// `values`.
html::Html render_summary_table(std::span<const RepeatGroup> groups,
                                std::span<const std::string> values);

/// Plots `value` against the numeric label `x`, with one curve per combination of the other labels.
html::Plot make_curve_plot(std::span<const RepeatGroup> groups, const std::string& x,
                           const std::string& value);

}  // namespace vulnlore::study
