#include "scan/features/aggregation.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace vulnlore::features {
namespace {

/// A running mean with one pseudo-observation: the mean of `population`.
class SmoothedMean {
 public:
  explicit SmoothedMean(const Values& population)
      : sum_(std::accumulate(population.begin(), population.end(), 0.0) /
             std::max<std::size_t>(1, population.size())) {}

  void add_value(float value) {
    sum_ += value;
    ++count_;
  }
  float operator()() const { return static_cast<float>(sum_ / count_); }

 private:
  double sum_;
  double count_ = 1;
};

/// `groups` has the group index of each element of `values`.
Values compute_group_means(const auto& groups, const Values& values) {
  if (values.empty()) return {};
  std::vector by_group(std::ranges::max(groups) + 1, SmoothedMean(values));
  for (const auto [group, value] : std::views::zip(groups, values))
    by_group[group].add_value(value);
  return groups | std::views::transform([&](std::uint32_t group) { return by_group[group](); }) |
         std::ranges::to<Values>();
}

}  // namespace

Values get_column(std::span<const Signals> rows, Signal signal) {
  Values values;
  values.reserve(rows.size());
  for (const auto& row : rows) values.push_back(row[signal]);
  return values;
}

void set_column(std::span<Signals> rows, Signal signal, const Values& values) {
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i][signal] = values[i];
}

Values compute_percentile_ranks(const Values& values) {
  std::vector<std::pair<float, std::uint32_t>> sorted;
  sorted.reserve(values.size());
  for (const float value : values) sorted.emplace_back(value, sorted.size());
  std::ranges::sort(sorted, {}, [](const auto& entry) { return entry.first; });
  Values fractions(values.size());
  std::size_t lower_count = 0;
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    if (sorted[lower_count].first < sorted[rank].first) lower_count = rank;
    fractions[sorted[rank].second] =
        static_cast<float>(lower_count) / static_cast<float>(sorted.size());
  }
  return fractions;
}

Values compute_file_means(const Features& features, const Values& values) {
  return compute_group_means(
      features.function_refs | std::views::transform(&index::FunctionRef::file_index), values);
}

Values compute_directory_means(const Features& features, const Values& values) {
  return compute_group_means(features.directory_indices, values);
}

Values compute_neighbor_means(const Features& features, const Values& values) {
  std::vector neighbor_means(values.size(), SmoothedMean(values));
  for (std::size_t caller = 0; caller < values.size(); ++caller) {
    for (const auto callee : features.callees[caller]) {
      neighbor_means[callee].add_value(values[caller]);
      neighbor_means[caller].add_value(values[callee]);
    }
  }
  Values means(values.size());
  std::ranges::transform(neighbor_means, means.begin(),
                         [](const SmoothedMean& mean) { return mean(); });
  return means;
}

}  // namespace vulnlore::features
