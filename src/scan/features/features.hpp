#pragma once

// The feature vectors of a codebase's functions. `scan` and `train` share this code, which prevents
// train/serve skew.

#include <cstdint>
#include <span>
#include <vector>

#include "scan/features/change_history.hpp"
#include "scan/features/signals.hpp"

namespace vulnlore::features {

/// Jagged array in CSR form: row i is items_[ends_[i], ends_[i + 1]).
class JaggedArray {
 public:
  void append_item(std::uint32_t item) { items_.push_back(item); }
  void finish_row() { ends_.push_back(items_.size()); }

  [[nodiscard]] std::size_t size() const { return ends_.size() - 1; }
  std::span<const std::uint32_t> operator[](std::size_t row) const {
    return std::span(items_).subspan(ends_[row], ends_[row + 1] - ends_[row]);
  }

 private:
  std::vector<std::uint32_t> items_;
  std::vector<std::size_t> ends_ = {0};
};

/// Each member has one row per function, in `CodeIndex` order.
struct Features {
  std::vector<index::FunctionRef> function_refs;
  /// Directories are numbered in order of their first file.
  std::vector<std::uint32_t> directory_indices;
  /// The signals that depend on the term model are 0 until a ranker sets them.
  std::vector<Signals> signals;
  /// Term hashes: the function's terms, followed by the terms of its path.
  JaggedArray terms;
  /// The indices of the called functions, resolved by name.
  JaggedArray callees;
  bool has_history = false;

  [[nodiscard]] std::size_t size() const { return function_refs.size(); }
};

/// `history` is null if no history is available.
Features compute_features(const index::CodeIndex& code_index, const ChangeHistory* history);

}  // namespace vulnlore::features
