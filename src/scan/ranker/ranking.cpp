#include "scan/ranker/ranking.hpp"
#include "analysis/history/source_history.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace vulnlore::ranker {
namespace {

std::vector<std::uint32_t> argsort_descending(const std::vector<float>& keys) {
  std::vector<std::uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t i) { return keys[i]; });
  return order;
}

}  // namespace

Scanner::Scanner(const Ranker& ranker, storage::Cache& cache,
                 std::vector<git::ObjectId> known_fixes)
    : ranker_(ranker), cache_(cache), known_fixes_(std::move(known_fixes)) {
  std::ranges::sort(known_fixes_);
}

Ranking Scanner::rank_codebase(const codebase::Codebase& codebase,
                               const std::vector<index::FileAnalysis*>& analyses) {
  Ranking ranking{.code_index = index::build_code_index(codebase, cache_, analyses),
                  .no_history_reason = "this is not a git repository"};
  if (codebase.get_repository()) {
    if (!history_)
      history_.emplace(history::open_source_history(*codebase.get_repository(), cache_));
    auto traced = features::trace_history(codebase, ranking.code_index, *history_, known_fixes_);
    ranking.change_history = std::move(traced.history);
    ranking.no_history_reason = std::move(traced.failure_reason);
    history_->save_to_cache();
    cache_.flush();
  }
  auto& features = ranking.features;
  features = features::compute_features(
      ranking.code_index, ranking.change_history ? &*ranking.change_history : nullptr);
  add_word_signals(ranker_.lexicon, ranker_.word_weights, features, features.signals);
  ranking.scores.reserve(features.size());
  for (const auto& signals : features.signals) {
    ranking.scores.push_back(ranker_.get_signal_model(features).compute_score(signals));
  }
  return ranking;
}

std::vector<std::uint32_t> sort_by_score(const Ranking& ranking) {
  return argsort_descending(ranking.scores);
}

std::vector<std::uint32_t> select_within_budget(
    const Ranking& ranking, std::size_t line_budget,
    const std::function<bool(std::uint32_t)>& is_eligible) {
  auto scores_per_line = ranking.scores;
  for (std::size_t i = 0; i < scores_per_line.size(); ++i)
    scores_per_line[i] /= ranking.get_summary(i).get_line_count();

  std::vector<std::uint32_t> selected;
  // Indexed by file and line number: 1 if a selected function contains the line.
  std::vector<std::vector<std::uint8_t>> is_covered(ranking.code_index.files.size());
  for (const auto function : argsort_descending(scores_per_line)) {
    const auto& summary = ranking.get_summary(function);
    auto& file_lines = is_covered[ranking.features.function_refs[function].file_index];
    if (file_lines.size() <= summary.end_line) file_lines.resize(summary.end_line + 1);
    const auto lines = std::span(file_lines).subspan(summary.start_line, summary.get_line_count());
    const std::size_t cost = std::ranges::count(lines, 0);
    if (cost > line_budget || !is_eligible(function)) continue;
    line_budget -= cost;
    std::ranges::fill(lines, 1);
    selected.push_back(function);
  }
  return selected;
}

}  // namespace vulnlore::ranker
