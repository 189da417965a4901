#pragma once

// Binary classification metrics. An undefined metric is nullopt, never zero.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ml/stats/descriptive.hpp"

namespace vulnlore::stats {

struct ConfusionMatrix : Counts {
  std::size_t total = 0;

  void add_prediction(bool is_positive, bool is_flagged, std::size_t count = 1) {
    total += count;
    actual += is_positive ? count : 0;
    predicted += is_flagged ? count : 0;
    correct += is_positive && is_flagged ? count : 0;
  }

  /// The Matthews correlation coefficient.
  [[nodiscard]] std::optional<double> compute_mcc() const;
};

struct ScoredItem {
  double score = 0;
  /// The effort of reviewing the item.
  float cost = 1;
  /// The bootstrap unit: items with the same value are resampled together.
  std::uint32_t unit : 31 = 0;
  bool is_positive : 1 = false;
};

/// The fractions of total cost at which an item's review begins and ends. Tied items share one
/// interval.
struct EffortInterval {
  double begin = 0;
  double end = 0;

  /// Returns the probability that the item is reviewed within `fraction` of the total cost.
  [[nodiscard]] double get_recall_at(double fraction) const;
};

/// Items in descending score order. Metrics average over all orders of tied items.
/// `weights` gives each unit's multiplicity; empty `weights` mean 1 for each unit.
class Ranking {
 public:
  using Weights = std::span<const std::uint16_t>;

  explicit Ranking(std::vector<ScoredItem> items);

  [[nodiscard]] std::span<const ScoredItem> get_items() const { return items_; }

  /// Predicts positive for scores at or above `threshold`.
  [[nodiscard]] ConfusionMatrix compute_confusion(double threshold, Weights weights = {}) const;
  /// The area under the ROC curve.
  [[nodiscard]] std::optional<double> compute_auc(Weights weights = {}) const;
  /// Returns the recall after reviewing `fraction` of the total cost. A partly reviewed positive
  /// counts proportionally.
  [[nodiscard]] std::optional<double> compute_recall_within(double fraction,
                                                            Weights weights = {}) const;
  /// The result is indexed by unit. Requires a distinct unit for each item.
  [[nodiscard]] std::vector<EffortInterval> compute_effort_intervals() const;

 private:
  std::vector<ScoredItem> items_;
};

}  // namespace vulnlore::stats
