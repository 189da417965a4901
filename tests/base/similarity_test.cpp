#include "base/similarity.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <iterator>
#include <vector>

namespace vulnlore {
namespace {

TEST(SimilarityTest, MatchesDefinitions) {
  const std::vector left = {1, 2, 3};
  const std::vector right = {2, 3, 4, 5, 6};
  EXPECT_DOUBLE_EQ(compute_dice(left, right), 0.5);
  EXPECT_DOUBLE_EQ(compute_jaccard(left, right), 2.0 / 6);
}

TEST(SimilarityTest, ReturnsZeroForEmptyRanges) {
  const std::vector<int> empty;
  EXPECT_EQ(compute_dice(empty, empty), 0);
  EXPECT_EQ(compute_jaccard(empty, empty), 0);
}

RC_GTEST_PROP(SimilarityTest, CountsMultisetIntersection, ()) {
  const auto generator = rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 9));
  auto left = *generator;
  auto right = *generator;
  std::ranges::sort(left);
  std::ranges::sort(right);
  std::vector<int> intersection;
  std::ranges::set_intersection(left, right, std::back_inserter(intersection));
  RC_ASSERT(count_common_elements(left, right) == intersection.size());
}

}  // namespace
}  // namespace vulnlore
