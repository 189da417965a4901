#include "ml/stats/classification.hpp"

#include <algorithm>
#include <cmath>

namespace vulnlore::stats {
namespace {

std::size_t get_multiplicity(const ScoredItem& item, Ranking::Weights weights) {
  return weights.empty() ? 1 : weights[item.unit];
}

struct TieGroup {
  double positives = 0;
  double negatives = 0;
  /// In absolute cost, not normalized.
  EffortInterval interval;
  std::span<const ScoredItem> items;
};

/// Stops when `visit` returns false.
void for_each_tie_group(std::span<const ScoredItem> items, Ranking::Weights weights, auto visit) {
  TieGroup tie;
  for (std::size_t first = 0, i = 0; i < items.size(); ++i) {
    const double weight = get_multiplicity(items[i], weights);
    (items[i].is_positive ? tie.positives : tie.negatives) += weight;
    tie.interval.end += weight * items[i].cost;
    if (i + 1 < items.size() && items[i + 1].score == items[i].score) continue;
    tie.items = items.subspan(first, i + 1 - first);
    if (!visit(tie)) return;
    tie = {.interval = {tie.interval.end, tie.interval.end}};
    first = i + 1;
  }
}

double compute_total_cost(std::span<const ScoredItem> items, Ranking::Weights weights) {
  double total = 0;
  for (const auto& item : items)
    total += static_cast<double>(get_multiplicity(item, weights)) * item.cost;
  return total;
}

}  // namespace

std::optional<double> ConfusionMatrix::compute_mcc() const {
  const double total_count = total;
  const double margin_product =
      predicted * (total_count - predicted) * actual * (total_count - actual);
  if (margin_product == 0) return std::nullopt;
  return (total_count * correct - static_cast<double>(predicted) * actual) /
         std::sqrt(margin_product);
}

double EffortInterval::get_recall_at(double fraction) const {
  return fraction >= end ? 1 : fraction <= begin ? 0 : (fraction - begin) / (end - begin);
}

Ranking::Ranking(std::vector<ScoredItem> items) : items_(std::move(items)) {
  std::ranges::sort(items_, std::greater(), &ScoredItem::score);
}

ConfusionMatrix Ranking::compute_confusion(double threshold, Weights weights) const {
  ConfusionMatrix confusion;
  for (const auto& item : items_) {
    confusion.add_prediction(item.is_positive, item.score >= threshold,
                             get_multiplicity(item, weights));
  }
  return confusion;
}

std::optional<double> Ranking::compute_auc(Weights weights) const {
  TieGroup above;
  double concordant_pairs = 0;
  for_each_tie_group(items_, weights, [&](const TieGroup& tie) {
    concordant_pairs += tie.negatives * (above.positives + tie.positives / 2);
    above.positives += tie.positives;
    above.negatives += tie.negatives;
    return true;
  });
  if (above.positives == 0 || above.negatives == 0) return std::nullopt;
  return concordant_pairs / (above.positives * above.negatives);
}

std::optional<double> Ranking::compute_recall_within(double fraction, Weights weights) const {
  std::size_t positives = 0;
  for (const auto& item : items_)
    positives += item.is_positive ? get_multiplicity(item, weights) : 0;
  if (positives == 0) return std::nullopt;
  const double budget = fraction * compute_total_cost(items_, weights);
  double found = 0;
  for_each_tie_group(items_, weights, [&](const TieGroup& tie) {
    found += tie.positives * tie.interval.get_recall_at(budget);
    return tie.interval.end < budget;
  });
  return found / positives;
}

std::vector<EffortInterval> Ranking::compute_effort_intervals() const {
  std::vector<EffortInterval> intervals(items_.size());
  const double total = compute_total_cost(items_, {});
  for_each_tie_group(items_, {}, [&](const TieGroup& tie) {
    for (const auto& item : tie.items)
      intervals[item.unit] = {tie.interval.begin / total, tie.interval.end / total};
    return true;
  });
  return intervals;
}

}  // namespace vulnlore::stats
