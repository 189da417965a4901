#include "ml/learners/oversampling.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "ml/learners/distances.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::learners {
namespace {

std::vector<std::vector<Neighbor>> find_neighbors_of_rows(const SparseMatrix& rows) {
  constexpr std::size_t neighbor_count = 5;
  if (rows.get_row_count() < 2)
    throw Error("SMOTE requires at least two rows of the minority class");
  std::vector<std::vector<Neighbor>> neighbors;
  DistanceIndex(rows).compute_distances(
      rows, 0, rows.get_row_count(), [&](std::size_t row, auto distances) {
        auto& row_neighbors = neighbors.emplace_back(find_nearest(distances, neighbor_count + 1));
        std::erase_if(row_neighbors, [&](const Neighbor& other) { return other.row == row; });
        row_neighbors.resize(std::min(row_neighbors.size(), neighbor_count));
      });
  return neighbors;
}

std::vector<Entry> interpolate_rows(std::span<const Entry> from, std::span<const Entry> to,
                                    float fraction) {
  std::vector<Entry> merged;
  for (const auto& [column, value] : from) merged.push_back({column, (1 - fraction) * value});
  for (const auto& [column, value] : to) merged.push_back({column, fraction * value});
  std::ranges::stable_sort(merged, {}, &Entry::column);
  for (std::size_t i = 1; i < merged.size(); ++i) {
    if (merged[i].column == merged[i - 1].column)
      merged[i].value += std::exchange(merged[i - 1].value, 0);
  }
  std::erase_if(merged, [](const Entry& entry) { return entry.value == 0; });
  return merged;
}

}  // namespace

Dataset oversample_minority_class(Dataset data, Oversampling method, std::uint64_t seed) {
  if (method == Oversampling::none) return data;
  const bool label = 2 * data.count_positives() < data.size();
  std::vector<std::uint32_t> members;
  for (std::uint32_t row = 0; row < data.size(); ++row) {
    if (data.is_positive(row) == label) members.push_back(row);
  }
  const auto minority = select_rows(data, members);
  const bool is_smote = method == Oversampling::smote;
  std::vector<std::vector<Neighbor>> neighbors;
  if (is_smote) neighbors = find_neighbors_of_rows(minority.rows);
  stats::Random random(seed);
  for (auto remaining_count = data.size() - 2 * minority.size(); remaining_count > 0;
       --remaining_count) {
    const auto row = random.draw_index(minority.size());
    if (is_smote) {
      const auto other = neighbors[row][random.draw_index(neighbors[row].size())].row;
      data.rows.add_row(interpolate_rows(minority.rows.get_row(row), minority.rows.get_row(other),
                                         random.draw_uniform()));
    } else {
      data.rows.add_row(minority.rows.get_row(row));
    }
    data.targets.add_target(label, minority.targets.weights[row]);
  }
  return data;
}

}  // namespace vulnlore::learners
