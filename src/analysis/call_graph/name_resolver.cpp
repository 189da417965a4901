#include "analysis/call_graph/name_resolver.hpp"

#include <algorithm>
#include <ranges>

namespace vulnlore::call_graph {

NameResolver::NameResolver(const index::CodeIndex& code_index) {
  for (const auto& [file_index, file] : std::views::enumerate(code_index.files)) {
    for (const auto& function : file.summary.functions) {
      functions_by_name_[index::hash_term(index::TermKind::callee, function.name)].push_back(
          file_indices_.size());
      file_indices_.push_back(file_index);
    }
  }
}

std::span<const std::uint32_t> NameResolver::find_callees(index::TermHash term,
                                                          std::uint32_t file_index) const {
  constexpr std::size_t max_candidate_count = 4;
  if (index::get_term_kind(term) != index::TermKind::callee) return {};
  const auto found = functions_by_name_.find(term);
  if (found == functions_by_name_.end()) return {};
  std::span<const std::uint32_t> candidates = found->second;
  const auto same_file = std::ranges::equal_range(
      candidates, file_index, {}, [&](std::uint32_t function) { return file_indices_[function]; });
  if (!same_file.empty()) candidates = same_file;
  return candidates.size() <= max_candidate_count ? candidates : candidates.first(0);
}

}  // namespace vulnlore::call_graph
