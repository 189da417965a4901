#include <cmath>

#include "ml/stats/bayesian_search.hpp"
#include "ml/stats/descriptive.hpp"
#include "ml/stats/random.hpp"
#include "ml/stats/tsne.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using namespace stats;

TEST(DescriptiveStatisticsTest, MatchesDefinitions) {
  const Counts counts{.correct = 3, .predicted = 4, .actual = 6};
  EXPECT_EQ(counts.compute_precision(), 0.75);
  EXPECT_EQ(counts.compute_recall(), 0.5);
  EXPECT_EQ(counts.compute_f1(), 0.6);
  EXPECT_EQ(Counts{.actual = 2}.compute_precision(), std::nullopt);
  EXPECT_EQ(compute_standard_deviation(std::vector{1.0, 3.0, 5.0}), 2);
  EXPECT_EQ(compute_standard_deviation(std::vector{1.0}), std::nullopt);
}

TEST(RandomTest, DrawsStandardNormalValues) {
  Random random(1);
  std::vector<double> values(20'000);
  std::ranges::generate(values, [&] { return random.draw_normal(); });
  EXPECT_NEAR(*compute_mean(values), 0, 0.02);
  EXPECT_NEAR(*compute_standard_deviation(values), 1, 0.02);
  EXPECT_NE(Random(1, 2).draw_bits(), Random(2, 1).draw_bits());
}

TEST(BayesianSearchTest, ConvergesToMaximum) {
  std::vector<Point> candidates;
  for (int step = 0; step <= 100; ++step) candidates.push_back({step / 100.0});
  const auto make_observation = [](const Point& point) {
    return Observation{point, -std::abs(point[0] - 0.68)};
  };
  std::vector observations{make_observation({0.1}), make_observation({0.3})};
  while (observations.size() < 8)
    observations.push_back(
        make_observation(candidates[select_next_candidate(observations, candidates)]));
  EXPECT_NEAR(std::ranges::max(observations, {}, &Observation::score).point[0], 0.68, 0.05);
}

TEST(TsneTest, SeparatesClusters) {
  constexpr std::size_t width = 10;
  Random random(1);
  std::vector<float> rows(120 * width);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    rows[index] = random.draw_normal() + (index % width == index / width % 3 ? 10 : 0);
  }
  const auto positions = compute_tsne(rows, width, 1);
  double max_within_cluster = 0;
  double min_between_clusters = INFINITY;
  for (std::size_t row = 0; row < positions.size(); ++row) {
    for (std::size_t other = 0; other < row; ++other) {
      const double distance = std::hypot(positions[row][0] - positions[other][0],
                                         positions[row][1] - positions[other][1]);
      if (row % 3 == other % 3) max_within_cluster = std::max(max_within_cluster, distance);
      if (row % 3 != other % 3) min_between_clusters = std::min(min_between_clusters, distance);
    }
  }
  EXPECT_GT(max_within_cluster, 0.1);
  EXPECT_LT(max_within_cluster, min_between_clusters);
}

}  // namespace
}  // namespace vulnlore::testing
