#include "ml/learners/tree_builder.hpp"

#include <algorithm>
#include <numeric>

#include "ml/learners/histogram.hpp"

namespace vulnlore::learners {
namespace {

/// Most n-gram columns are sparse and most nodes are small, so each column is scanned through the
/// shorter of two lists: the node's rows or the column's nonzero rows.
class TreeBuilder {
 public:
  TreeBuilder(const Dataset& data, std::span<const BinnedColumn> columns,
              std::span<const float> weights, const TreeOptions& options, stats::Random& random)
      : data_(data),
        columns_(columns),
        options_(options),
        random_(random),
        row_weights_(data.size()),
        row_nodes_(data.size(), no_node),
        column_order_(columns.size()),
        last_seen_node_(columns.size(), no_node) {
    std::iota(column_order_.begin(), column_order_.end(), 0);
    for (std::uint32_t row = 0; row < data.size(); ++row) {
      if (weights[row] <= 0) continue;
      row_weights_[row] = {weights[row], data.is_positive(row) ? weights[row] : 0};
      row_nodes_[row] = 0;
      rows_.push_back(row);
    }
    buffer_.resize(rows_.size() + 1);
  }

  std::vector<TreeNode> build_tree() {
    std::vector<TreeNode> nodes(1);
    std::vector<PendingNode> stack = {{.rows = rows_}};
    for (const auto row : rows_) stack.back().add_row(row_weights_[row]);
    while (!stack.empty()) {
      const auto pending = stack.back();
      stack.pop_back();
      nodes[pending.node].value =
          pending.weight_sums.total > 0
              ? pending.weight_sums.positive / pending.weight_sums.total - 0.5
              : 0;
      const bool is_pure =
          pending.positive_count == 0 || pending.positive_count == pending.rows.size();
      if (is_pure || pending.depth == options_.max_depth) continue;
      const auto split = find_best_split(pending);
      if (split.gain < 0) continue;
      const std::uint32_t left = nodes.size();
      nodes[pending.node] = {left, split.column, split.threshold, nodes[pending.node].value};
      nodes.resize(left + 2);
      partition_rows(pending, split, left, stack);
    }
    return nodes;
  }

 private:
  static constexpr std::uint32_t no_node = UINT32_MAX;
  static constexpr std::size_t prefetch_distance = 4;

  /// A node that has not been split yet.
  struct PendingNode {
    std::uint32_t node = 0;
    std::size_t depth = 0;
    std::span<std::uint32_t> rows;
    WeightSums weight_sums;
    std::size_t positive_count = 0;

    void add_row(const WeightSums& row) {
      weight_sums += row;
      positive_count += row.positive > 0 ? 1 : 0;
    }
  };

  Split find_best_split(const PendingNode& pending) {
    // The approximate cost, in entries read, of finding that a sparse column is absent from the
    // node.
    constexpr std::size_t column_probe_cost = 16;
    Split best;
    if (pending.rows.size() < 2 * options_.min_rows_per_leaf) return best;
    const auto draw_count = std::min(options_.columns_per_split, column_order_.size());
    const auto entry_count = pending.rows.size() * data_.rows.get_entries().size() / data_.size();
    const bool lists_columns_first =
        entry_count < draw_count * column_probe_cost && column_order_.size() > max_bin_count;
    if (lists_columns_first) list_present_columns(pending);
    drawn_columns_.clear();
    for (std::size_t i = 0; i < draw_count; ++i) {
      const auto column = draw_column(column_order_, i);
      if (!lists_columns_first || last_seen_node_[column] == pending.node)
        drawn_columns_.push_back(column);
    }
    bool any_varies = false;
    for (std::size_t i = 0; i < drawn_columns_.size() + prefetch_distance; ++i) {
      if (i < drawn_columns_.size()) prefetch_column(columns_[drawn_columns_[i]], pending);
      if (i >= prefetch_distance)
        any_varies |= evaluate_column(drawn_columns_[i - prefetch_distance], pending, best);
    }
    if (!any_varies && !lists_columns_first) list_present_columns(pending);
    for (std::size_t i = 0; !any_varies && i < present_columns_.size(); ++i) {
      any_varies = evaluate_column(draw_column(present_columns_, i), pending, best);
    }
    return best;
  }

  std::uint32_t draw_column(std::vector<std::uint32_t>& columns, std::size_t drawn_count) {
    const auto offset = (random_.draw_bits() >> 32U) * (columns.size() - drawn_count) >> 32U;
    std::swap(columns[drawn_count], columns[drawn_count + offset]);
    __builtin_prefetch(&columns_[columns[drawn_count]].rows);
    __builtin_prefetch(&columns_[columns[drawn_count]].dense);
    return columns[drawn_count];
  }

  /// A random row access misses the cache, which costs as much as several sequential reads.
  [[nodiscard]] bool should_read_densely(const BinnedColumn& column,
                                         const PendingNode& pending) const {
    const auto rows = pending.rows.size();
    return !column.dense.empty() &&
           std::min(4 * rows, rows + data_.size() / 16) < column.rows.size();
  }

  /// A wide matrix exceeds the CPU cache, so memory latency would otherwise dominate.
  void prefetch_column(const BinnedColumn& column, const PendingNode& pending) const {
    if (!should_read_densely(column, pending)) return __builtin_prefetch(column.rows.data());
    for (const auto row : pending.rows.first(std::min<std::size_t>(pending.rows.size(), 16))) {
      __builtin_prefetch(&column.dense[row]);
    }
  }

  void list_present_columns(const PendingNode& pending) {
    present_columns_.resize(column_order_.size() + 1);
    std::size_t count = 0;
    for (const auto row : pending.rows) {
      for (const auto& entry : data_.rows.get_row(row)) {
        present_columns_[count] = entry.column;
        count += std::exchange(last_seen_node_[entry.column], pending.node) != pending.node ? 1 : 0;
      }
    }
    present_columns_.resize(count);
  }

  /// Updates `best` with the column's split. Returns false if the column is constant in the node.
  bool evaluate_column(std::uint32_t index, const PendingNode& pending, Split& best) {
    const auto& column = columns_[index];
    // Zeros are skipped without branching; `add_remainder` accounts for them afterwards.
    std::size_t hit_count = 0;
    auto* const hits = buffer_.data();
    if (should_read_densely(column, pending)) {
      const auto* const bins = column.dense.data();
      const auto zero_bin = column.zero_bin;
      for (const auto row : pending.rows) {
        hits[hit_count] = row;
        hit_count += bins[row] != zero_bin ? 1 : 0;
      }
      for (const auto row : std::span(hits, hit_count))
        histogram_.add_rows(bins[row], row_weights_[row]);
    } else {
      const auto node = pending.node;
      const auto* const row_nodes = row_nodes_.data();
      for (std::uint32_t i = 0; const auto row : column.rows) {
        hits[hit_count] = i++;
        hit_count += row_nodes[row] == node ? 1 : 0;
      }
      for (const auto i : std::span(hits, hit_count)) {
        histogram_.add_rows(column.row_bins[i], row_weights_[column.rows[i]]);
      }
    }
    if (hit_count == 0) return false;
    const std::uint32_t rows = pending.rows.size();
    histogram_.add_remainder(column.zero_bin, pending.weight_sums, rows);
    const bool varies = histogram_.has_multiple_bins();
    if (varies) {
      const Histogram::Node node{pending.weight_sums, rows,
                                 static_cast<std::uint32_t>(options_.min_rows_per_leaf)};
      const auto split =
          histogram_.find_split(column, node, options_.random_thresholds ? &random_ : nullptr);
      if (split.gain > best.gain) best = {split.gain, index, split.threshold};
    }
    histogram_.clear();
    return varies;
  }

  void partition_rows(const PendingNode& pending, const Split& split, std::uint32_t left,
                      std::vector<PendingNode>& stack) {
    const auto& column = columns_[split.column];
    const auto first_right =
        std::ranges::upper_bound(column.bins, split.threshold, {}, &BinnedColumn::Bin::max) -
        column.bins.begin();
    const auto get_child_index = [&](std::uint8_t bin) {
      return left + (bin >= first_right ? 1 : 0);
    };
    if (column.dense.empty()) {
      for (std::size_t i = 0; i < column.rows.size(); ++i) {
        auto& row_node = row_nodes_[column.rows[i]];
        if (row_node == pending.node) row_node = get_child_index(column.row_bins[i]);
      }
    }
    std::size_t left_count = 0;
    std::size_t right_count = 0;
    for (const auto row : pending.rows) {
      auto& row_node = row_nodes_[row];
      if (row_node == pending.node) {
        row_node = get_child_index(column.dense.empty() ? column.zero_bin : column.dense[row]);
      }
      pending.rows[left_count] = buffer_[right_count] = row;
      right_count += row_node - left;
      left_count += 1 - (row_node - left);
    }
    std::copy_n(buffer_.begin(), right_count, pending.rows.begin() + left_count);
    PendingNode smaller{left, pending.depth + 1, pending.rows.first(left_count)};
    PendingNode larger{left + 1, pending.depth + 1, pending.rows.last(right_count)};
    if (left_count > right_count) std::swap(smaller, larger);
    for (const auto row : smaller.rows) smaller.add_row(row_weights_[row]);
    larger.weight_sums = pending.weight_sums - smaller.weight_sums;
    larger.positive_count = pending.positive_count - smaller.positive_count;
    stack.insert(stack.end(), {larger, smaller});
  }

  const Dataset& data_;
  std::span<const BinnedColumn> columns_;
  const TreeOptions& options_;
  stats::Random& random_;
  std::vector<WeightSums> row_weights_;
  /// The current node of each row.
  std::vector<std::uint32_t> row_nodes_;
  /// Row indices, contiguous per node.
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> buffer_;
  std::vector<std::uint32_t> column_order_;
  std::vector<std::uint32_t> drawn_columns_;
  /// The columns that are nonzero in the current node, and the last node that contained each
  /// column.
  std::vector<std::uint32_t> present_columns_;
  std::vector<std::uint32_t> last_seen_node_;
  Histogram histogram_;
};

}  // namespace

std::vector<TreeNode> grow_tree(const Dataset& data, std::span<const BinnedColumn> columns,
                                std::span<const float> weights, const TreeOptions& options,
                                stats::Random& random) {
  return TreeBuilder(data, columns, weights, options, random).build_tree();
}

}  // namespace vulnlore::learners
