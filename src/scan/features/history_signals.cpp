#include "scan/features/history_signals.hpp"

#include <cmath>

namespace vulnlore::features {

constexpr float churn_half_life_years = 1.5;
constexpr float fix_half_life_years = 3;

ChangeStatistics compute_change_statistics(std::span<const git::CommitChange> commit_changes,
                                           const ChangeHistory& history) {
  ChangeStatistics statistics;
  for (const auto& change : commit_changes) {
    const auto& commit = history.commits[change.commit];
    if (change.is_creation) continue;
    ++statistics.change_count;
    if (commit.age_years <= 2) ++statistics.two_year_change_count;
    statistics.decayed_churn +=
        std::sqrt(commit.size_weight) * std::exp2(-commit.age_years / churn_half_life_years);
    if (commit.category < history::CommitCategory::hardening) continue;

    const float weight = commit.size_weight * std::exp2(-commit.age_years / fix_half_life_years);
    ++statistics.hardening_count;
    statistics.decayed_hardenings += weight;
    if (commit.category == history::CommitCategory::security_fix) {
      ++statistics.security_fix_count;
      statistics.decayed_security_fixes += weight;
    }
  }
  return statistics;
}

void add_history_signals(const ChangeHistory& history, const TermSimilarity& similarity,
                         Features& features) {
  using enum Signal;
  Values churn;
  Values file_churn;
  Values fix_activity;
  ChangeStatistics file_statistics;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const auto& function_ref = features.function_refs[i];
    const auto& file_history = history.files[function_ref.file_index];
    if (function_ref.function_index == 0)
      file_statistics = compute_change_statistics(file_history.changes, history);
    const auto function_statistics =
        compute_change_statistics(file_history.span_changes[function_ref.function_index], history);
    auto& signals = features.signals[i];
    signals[change_count] = function_statistics.change_count;
    signals[security_fixes] = function_statistics.decayed_security_fixes;
    signals[file_security_fixes] = file_statistics.decayed_security_fixes;
    churn.push_back(function_statistics.decayed_churn);
    file_churn.push_back(file_statistics.decayed_churn);
    fix_activity.push_back(std::sqrt(function_statistics.decayed_hardenings +
                                     function_statistics.decayed_security_fixes));
  }
  set_column(features.signals, decayed_churn_rank, compute_percentile_ranks(churn));
  set_column(features.signals, file_decayed_churn_rank, compute_percentile_ranks(file_churn));
  set_column(features.signals, neighbor_fix_activity_rank,
             compute_percentile_ranks(compute_neighbor_means(features, fix_activity)));
  set_column(features.signals, directory_fix_activity_rank,
             compute_percentile_ranks(compute_directory_means(features, fix_activity)));
  set_column(features.signals, fix_similarity_rank,
             compute_percentile_ranks(similarity.compute_centroid_similarity(fix_activity)));
}

}  // namespace vulnlore::features
