#include "corpus/dataset/row_deduplication.hpp"

#include <array>
#include <unordered_map>

namespace vulnlore::dataset {

std::string_view describe_row_status(RowStatus status) {
  constexpr std::array<std::string_view, 5> descriptions = {
      "kept", "not parsed", "the same before and after the fix", "duplicates",
      "in conflict with a positive"};
  return descriptions.at(static_cast<std::size_t>(status));
}

std::vector<RowStatus> compute_row_statuses(std::span<const Example> examples,
                                            std::span<const std::uint64_t> identities) {
  std::vector<RowStatus> statuses(examples.size(), RowStatus::kept);
  std::unordered_map<std::uint64_t, std::size_t> first_row_by_pair;
  for (std::size_t row = 0; row < examples.size(); ++row) {
    if (identities[row] == 0) {
      statuses[row] = RowStatus::unparsed;
    } else if (examples[row].role != diff::SampleRole::easy) {
      const auto paired_row =
          first_row_by_pair.try_emplace(examples[row].get_pair_key(), row).first->second;
      if (paired_row != row && identities[paired_row] == identities[row]) {
        statuses[paired_row] = statuses[row] = RowStatus::unchanged_by_fix;
      }
    }
  }
  std::unordered_map<std::uint64_t, diff::SampleRole> kept_role_by_identity;
  for (const auto role :
       {diff::SampleRole::positive, diff::SampleRole::hard, diff::SampleRole::easy}) {
    for (std::size_t row = 0; row < examples.size(); ++row) {
      if (examples[row].role != role || statuses[row] != RowStatus::kept) continue;
      const auto [entry, is_new] = kept_role_by_identity.try_emplace(identities[row], role);
      const bool has_label_conflict =
          role != diff::SampleRole::positive && entry->second == diff::SampleRole::positive;
      if (!is_new) statuses[row] = has_label_conflict ? RowStatus::conflict : RowStatus::duplicate;
    }
  }
  return statuses;
}

std::vector<std::uint64_t> compute_identities(const FeatureStore& features,
                                              Representation representation) {
  std::vector<std::uint64_t> identities(features.get_examples().size());
  for (std::uint32_t row = 0; row < identities.size(); ++row) {
    identities[row] = features.get_identity(row, representation);
  }
  return identities;
}

RowIndices select_distinct_rows(const FeatureStore& features, Representation representation) {
  const auto statuses =
      compute_row_statuses(features.get_examples(), compute_identities(features, representation));
  auto rows = make_row_indices(features.get_examples());
  std::erase_if(rows, [&](std::uint32_t row) { return statuses[row] != RowStatus::kept; });
  return rows;
}

}  // namespace vulnlore::dataset
