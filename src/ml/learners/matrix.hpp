#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace vulnlore::learners {

struct Entry {
  std::uint32_t column = 0;
  float value = 0;
};

/// A matrix in compressed sparse row (CSR) form.
class SparseMatrix {
 public:
  explicit SparseMatrix(std::size_t column_count = 0) : column_count_(column_count) {}
  /// Row i is `entries[row_offsets[i], row_offsets[i + 1])`, and `row_offsets[0]` is 0.
  SparseMatrix(std::size_t column_count, std::vector<Entry> entries,
               std::vector<std::size_t> row_offsets)
      : column_count_(column_count),
        entries_(std::move(entries)),
        row_offsets_(std::move(row_offsets)) {}

  void add_row(std::span<const Entry> row) {
    entries_.insert(entries_.end(), row.begin(), row.end());
    row_offsets_.push_back(entries_.size());
  }

  [[nodiscard]] std::size_t get_row_count() const { return row_offsets_.size() - 1; }
  [[nodiscard]] std::size_t get_column_count() const { return column_count_; }
  [[nodiscard]] std::span<const Entry> get_entries() const { return entries_; }
  [[nodiscard]] std::span<const std::size_t> get_row_offsets() const { return row_offsets_; }
  [[nodiscard]] std::span<const Entry> get_row(std::size_t index) const {
    return std::span(entries_).subspan(row_offsets_[index],
                                       row_offsets_[index + 1] - row_offsets_[index]);
  }

 private:
  std::size_t column_count_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> row_offsets_ = {0};
};

/// A matrix in row-major order.
class DenseMatrix {
 public:
  explicit DenseMatrix(std::size_t column_count = 0) : column_count_(column_count) {}

  void add_row(std::span<const float> row) {
    values_.insert(values_.end(), row.begin(), row.end());
  }

  [[nodiscard]] std::size_t get_row_count() const {
    return column_count_ == 0 ? 0 : values_.size() / column_count_;
  }
  [[nodiscard]] std::size_t get_column_count() const { return column_count_; }
  [[nodiscard]] std::span<const float> get_values() const { return values_; }
  [[nodiscard]] std::span<const float> get_row(std::size_t index) const {
    return get_values().subspan(index * column_count_, column_count_);
  }

 private:
  std::size_t column_count_;
  std::vector<float> values_;
};

/// The label (0 or 1) and the sample weight of each row.
struct Targets {
  std::vector<float> labels;
  std::vector<float> weights;

  void add_target(bool label, float weight) {
    labels.push_back(label ? 1 : 0);
    weights.push_back(weight);
  }
};

}  // namespace vulnlore::learners
