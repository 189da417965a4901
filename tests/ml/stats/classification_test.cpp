#include "ml/stats/classification.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "ml/stats/bootstrap.hpp"
#include "ml/stats/comparison.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using Sample = std::vector<double>;

stats::Ranking make_ranking(const Sample& scores, const std::vector<int>& labels) {
  std::vector<stats::ScoredItem> items(scores.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = {.score = scores[i], .is_positive = labels[i] != 0};
    items[i].unit = i;
  }
  return stats::Ranking(items);
}

// The expected values are those of scikit-learn 1.9 and SciPy 1.17.
TEST(ClassificationTest, MatchesScikitLearnMetrics) {
  const auto ranking = make_ranking({.9, .8, .5, .5, .5, .3, .2, .1}, {1, 0, 1, 0, 0, 1, 0, 0});
  const auto confusion = ranking.compute_confusion(0.5);
  EXPECT_DOUBLE_EQ(*confusion.compute_precision(), 0.4);
  EXPECT_DOUBLE_EQ(*confusion.compute_f1(), 0.5);
  EXPECT_NEAR(*confusion.compute_mcc(), 0.066666666666667, 1e-12);
  EXPECT_NEAR(*ranking.compute_auc(), 0.66666666666667, 1e-12);
}

TEST(ClassificationTest, CountsPartialTieGroupProportionally) {
  const auto ranking = make_ranking({.9, .8, .5, .5, .5, .3, .2, .1}, {1, 0, 1, 0, 0, 1, 0, 0});
  EXPECT_DOUBLE_EQ(*ranking.compute_recall_within(0.5), (1 + 2.0 / 3) / 3);
  EXPECT_EQ(ranking.compute_recall_within(0), 0);
  EXPECT_EQ(ranking.compute_recall_within(1), 1);
}

TEST(ClassificationTest, ReturnsNulloptForUndefinedMetric) {
  EXPECT_FALSE(make_ranking({.1, .2}, {1, 0}).compute_confusion(0.5).compute_mcc());
  EXPECT_FALSE(make_ranking({.1, .2}, {1, 1}).compute_auc());
  EXPECT_FALSE(make_ranking({.1, .2}, {0, 0}).compute_recall_within(0.5));
}

RC_GTEST_PROP(ClassificationTest, TreatsWeightAsMultiplicity,
              (const std::vector<std::uint8_t>& draws)) {
  Sample scores;
  Sample repeated_scores;
  std::vector<int> labels;
  std::vector<int> repeated_labels;
  std::vector<std::uint16_t> weights;
  for (const auto draw : draws) {
    weights.push_back(draw % 3);
    repeated_scores.insert(repeated_scores.end(), weights.back(), scores.emplace_back(draw % 5));
    repeated_labels.insert(repeated_labels.end(), weights.back(), labels.emplace_back(draw % 2));
  }
  const auto repeated = make_ranking(repeated_scores, repeated_labels);
  RC_ASSERT(make_ranking(scores, labels).compute_auc(weights) == repeated.compute_auc());
  RC_ASSERT(make_ranking(scores, labels).compute_recall_within(0.3, weights) ==
            repeated.compute_recall_within(0.3));
}

TEST(BootstrapTest, MatchesNormalIntervalOfProportion) {
  const auto compute_proportion = [](std::span<const std::uint16_t> weights) {
    double sum = 0;
    for (std::size_t i = 0; i < 200; ++i) sum += weights.empty() ? 1 : weights[i];
    return std::vector<std::optional<double>>{sum / 400, std::nullopt};
  };
  const auto estimates = stats::compute_bootstrap_intervals(compute_proportion, 400, 2'000, 1);
  EXPECT_EQ(estimates[0].value, 0.5);
  EXPECT_NEAR(*estimates[0].low, 0.451, 0.006);
  EXPECT_NEAR(*estimates[0].high, 0.549, 0.006);
  EXPECT_FALSE(estimates[1].low);
}

TEST(ClassificationTest, AssignsOneIntervalToTiedScores) {
  const auto intervals = make_ranking({1, 5, 5, 9}, {0, 1, 0, 0}).compute_effort_intervals();
  EXPECT_EQ(intervals[3].get_recall_at(0.25), 1);
  EXPECT_EQ(intervals[1].get_recall_at(0.5), 0.5);
  EXPECT_EQ(intervals[2].get_recall_at(0.5), 0.5);
  EXPECT_EQ(intervals[0].get_recall_at(0.75), 0);
}

TEST(ComparisonTest, MatchesSciPyPValues) {
  EXPECT_NEAR(*stats::compute_mann_whitney_p(Sample{1, 4, 6, 9}, Sample{5, 7, 8, 10, 11}),
              0.19047619047619, 1e-12);
  const Sample a = {1, 2, 2, 3, 4, 5, 5, 6, 7, 9};
  const Sample b = {3, 5, 6, 6, 7, 8, 9, 9, 10, 12};
  EXPECT_NEAR(*stats::compute_mann_whitney_p(a, b), 0.02041154114046, 1e-12);
  EXPECT_EQ(stats::compute_mann_whitney_p(a, a), 1);
  EXPECT_DOUBLE_EQ(*stats::compute_cliffs_delta(a, b), -0.62);
}

TEST(ComparisonTest, UsesPublishedEffectSizeThresholds) {
  EXPECT_EQ(stats::classify_effect_size(0.111), "negligible");
  EXPECT_EQ(stats::classify_effect_size(0.112), "small");
  EXPECT_EQ(stats::classify_effect_size(-0.276), "medium");
  EXPECT_EQ(stats::classify_effect_size(0.428), "large");
}

}  // namespace
}  // namespace vulnlore::testing
