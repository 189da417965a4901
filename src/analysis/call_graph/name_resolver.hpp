#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "analysis/index/code_index.hpp"

namespace vulnlore::call_graph {

/// Resolves calls by the callee's name alone, which needs only the cached summaries. Functions are
/// numbered in `CodeIndex` order.
class NameResolver {
 public:
  explicit NameResolver(const index::CodeIndex& code_index);

  /// Returns the definitions of the callee `term`, restricted to file `file_index` if it has any.
  /// Empty if `term` is not a callee term or has more than 4 candidate definitions.
  [[nodiscard]] std::span<const std::uint32_t> find_callees(index::TermHash term,
                                                            std::uint32_t file_index) const;

 private:
  std::unordered_map<index::TermHash, std::vector<std::uint32_t>> functions_by_name_;
  /// The file index of each function.
  std::vector<std::uint32_t> file_indices_;
};

}  // namespace vulnlore::call_graph
