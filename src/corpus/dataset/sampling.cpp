#include "corpus/dataset/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/number.hpp"
#include "base/text.hpp"
#include "ml/learners/search.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::dataset {
namespace {

using Examples = std::span<const Example>;
using PartitionIndices = std::vector<std::uint8_t>;

/// Independent random stream for each use of a seed.
enum RandomStream : std::uint8_t {
  sampling_stream,
  subsampling_stream,
  holdout_stream,
  fold_stream
};

struct RoleGroups {
  /// Groups the indices into `rows` by role and shuffles each group.
  RoleGroups(Examples examples, const RowIndices& rows, stats::Random& random) {
    for (std::uint32_t i = 0; i < rows.size(); ++i) (*this)[examples[rows[i]].role].push_back(i);
    for (auto& group : index_groups) random.shuffle_items(group);
  }
  RowIndices& operator[](diff::SampleRole role) {
    return index_groups[static_cast<std::size_t>(role)];
  }

  [[nodiscard]] RowIndices select_rows(const RowIndices& rows) const {
    RowIndices selected;
    for (const auto& group : index_groups) {
      for (const auto index : group) selected.push_back(rows[index]);
    }
    std::ranges::sort(selected);
    return selected;
  }

  std::array<RowIndices, 3> index_groups;
};

/// Returns the partition whose cumulative interval of `fractions` contains `position` in [0, 1].
std::uint8_t find_partition(double position, std::span<const double> fractions) {
  std::uint8_t partition = 0;
  while (partition + 1U < fractions.size() && position >= fractions[partition])
    position -= fractions[partition++];
  return partition;
}

PartitionIndices partition_randomly(RoleGroups& roles, std::size_t row_count,
                                    std::span<const double> fractions) {
  PartitionIndices partitions(row_count);
  for (const auto& group : roles.index_groups) {
    for (std::size_t i = 0; i < group.size(); ++i) {
      partitions[group[i]] = find_partition((i + 0.5) / group.size(), fractions);
    }
  }
  return partitions;
}

/// Project sizes are so skewed that most permutations give unbalanced partitions. Uses the first
/// permutation with log error within `error_tolerance` in all partitions, else the lowest error.
std::map<std::uint32_t, std::uint8_t> partition_projects(
    const std::map<std::uint32_t, double>& project_fractions, std::span<const double> fractions,
    stats::Random& random) {
  constexpr int max_attempt_count = 1'000;
  constexpr double error_tolerance = 0.25;
  std::vector<std::pair<std::uint32_t, double>> order(project_fractions.begin(),
                                                      project_fractions.end());
  std::map<std::uint32_t, std::uint8_t> best;
  double min_error = INFINITY;
  for (int attempt = 0; attempt < max_attempt_count && min_error > error_tolerance; ++attempt) {
    random.shuffle_items(order);
    std::map<std::uint32_t, std::uint8_t> partitions;
    std::vector<double> actual_fractions(fractions.size());
    for (double cumulative_fraction = 0; const auto& [project, fraction] : order) {
      actual_fractions[partitions[project] = find_partition(cumulative_fraction + fraction / 2,
                                                            fractions)] += fraction;
      cumulative_fraction += fraction;
    }
    double error = 0;
    for (std::size_t i = 0; i < fractions.size(); ++i) {
      error = std::max(error, std::abs(std::log((actual_fractions[i] + 1e-9) / fractions[i])));
    }
    if (error < min_error) std::tie(best, min_error) = std::pair(partitions, error);
  }
  return best;
}

PartitionIndices partition_rows(Examples examples, const RowIndices& rows, SplitMethod method,
                                std::span<const double> fractions, stats::Random random) {
  RoleGroups roles(examples, rows, random);
  auto partitions = partition_randomly(roles, rows.size(), fractions);
  const auto& positives = roles[diff::SampleRole::positive];
  if (positives.empty()) throw Error("one class only: there are no positives");
  if (method == SplitMethod::project) {
    std::map<std::uint32_t, double> project_fractions;
    for (const auto row : rows) {
      project_fractions[examples[row].project] +=
          examples[row].is_positive() ? 1.0 / positives.size() : 0;
    }
    const auto positive_project_count =
        std::ranges::count_if(project_fractions, [](auto& p) { return p.second > 0; });
    if (positive_project_count < std::ssize(fractions)) {
      throw Error(fmt::format("{} with positives can't fill {} parts; split at random or by time",
                              format_count(positive_project_count, "project"), fractions.size()));
    }
    const auto partition_by_project = partition_projects(project_fractions, fractions, random);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      partitions[i] = partition_by_project.at(examples[rows[i]].project);
    }
  }
  if (method == SplitMethod::time) {
    std::vector<Timestamp> times;
    for (const auto index : positives) times.push_back(examples[rows[index]].time);
    std::ranges::sort(times);
    if (times.front() == 0) throw Error("a split by time needs the date of every fix");
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto& example = examples[rows[i]];
      const double earlier_count = std::ranges::lower_bound(times, example.time) - times.begin();
      if (example.role != diff::SampleRole::easy)
        partitions[i] = find_partition((earlier_count + 0.5) / times.size(), fractions);
    }
  }
  return partitions;
}

}  // namespace

SamplingRatio parse_ratio(std::string_view text) {
  std::vector<double> terms;
  for (const auto term : split_text(text, ':'))
    terms.push_back(parse_number(trim_whitespace(term)).value_or(-1));
  if (terms.size() != 3 || terms[0] <= 0 || std::ranges::min(terms) < 0) {
    throw Error(
        fmt::format("'{}' is not a ratio of positive to hard to easy, such as 1:1:15", text));
  }
  return {terms[1] / terms[0], terms[2] / terms[0]};
}

std::string format_ratio(SamplingRatio ratio) {
  return fmt::format("1:{:g}:{:g}", ratio.hard, ratio.easy);
}

RowIndices sample_negatives(Examples examples, const RowIndices& pool, SamplingRatio ratio,
                            std::uint64_t seed) {
  stats::Random random(seed, sampling_stream);
  RoleGroups roles(examples, pool, random);
  const auto positive_count = roles[diff::SampleRole::positive].size();
  for (const auto& [role, negatives_per_positive] :
       {std::pair(diff::SampleRole::hard, ratio.hard), {diff::SampleRole::easy, ratio.easy}}) {
    auto& group = roles[role];
    const double required_count = std::round(negatives_per_positive * positive_count);
    const bool is_clamped =
        role == diff::SampleRole::hard && negatives_per_positive <= 1 && !group.empty();
    if (required_count > group.size() && !is_clamped) {
      throw Error(fmt::format("too few {} negatives for {}: {} need {}, and there are {}",
                              diff::get_name(role), format_ratio(ratio),
                              format_count(positive_count, "positive"), required_count,
                              group.size()));
    }
    group.resize(std::min<double>(group.size(), required_count));
  }
  return roles.select_rows(pool);
}

RowIndices subsample_rows(Examples examples, const RowIndices& rows, std::size_t max_row_count,
                          std::uint64_t seed) {
  if (rows.size() <= max_row_count) return rows;
  stats::Random random(seed, subsampling_stream);
  RoleGroups roles(examples, rows, random);
  for (auto& group : roles.index_groups) group.resize(group.size() * max_row_count / rows.size());
  return roles.select_rows(rows);
}

PartitionIndices assign_folds(Examples examples, const RowIndices& rows, SplitMethod method,
                              std::uint64_t seed) {
  const std::vector fractions(learners::search_fold_count, 1.0 / learners::search_fold_count);
  return partition_rows(examples, rows, method, fractions, stats::Random(seed, fold_stream));
}

Holdout split_holdout(Examples examples, const RowIndices& rows, SplitMethod method,
                      std::uint64_t seed) {
  constexpr std::array fractions = {0.85, 0.15};
  const auto partitions =
      partition_rows(examples, rows, method, fractions, stats::Random(seed, holdout_stream));
  Holdout holdout;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    (partitions[i] == 0 ? holdout.training : holdout.test).push_back(rows[i]);
  }
  for (const auto* subset : {&holdout.training, &holdout.test}) {
    if (std::ranges::none_of(*subset, [&](auto row) { return examples[row].is_positive(); })) {
      throw Error("too few positives to split: the training or the test set would have none");
    }
  }
  return holdout;
}

}  // namespace vulnlore::dataset
